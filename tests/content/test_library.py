import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from academy.content.images import asset_path
from academy.content.library import Library, lesson_for_command, load_library
from academy.content.records import Prose
from tests.content.support import edit, source, write


@pytest.fixture
def library(lessons_dir):
    return load_library(lessons_dir)


def ids(lessons):
    return [lesson.id for lesson in lessons]


def prose_of(lesson, language="en"):
    return "".join(block.html for block in lesson.page(language).body if isinstance(block, Prose))


def test_lessons_follow_the_path_across_courses(library):
    assert ids(library.lessons) == ["hello", "divide", "withdraw", "question-kinds"]
    hello, _, withdraw, last = library.lessons
    assert (library.previous(hello), library.next(withdraw), library.next(last)) == (None, last, None)
    assert (library.step(last), last.position, last.slug) == (4, 1, "question-kinds")
    assert (withdraw.lab, hello.exercise, library.lesson("nope"), library.problems) == (True, None, None, ())
    assert library.course("extras").prerequisites == ("basics",)


def test_an_edit_shows_at_once_and_changes_the_version(library, lessons_dir):
    version = library.version
    edit(lessons_dir / "basics/01-hello/en.md", "greet anyone", "greet nobody")
    assert "greet nobody" in prose_of(library.lesson("hello"))
    assert library.version != version


def test_an_edit_to_an_exercise_changes_its_digest(library, lessons_dir):
    digest = library.lesson("divide").exercise.digest
    write(lessons_dir / "basics/02-divide/support/data/rates.txt", "1")
    assert library.lesson("divide").exercise.support == {"data/rates.txt": "1"}
    assert library.lesson("divide").exercise.digest != digest


def test_litter_and_a_touch_change_nothing(library, lessons_dir):
    lesson, version = library.lesson("divide"), library.version
    write(lessons_dir / "basics/02-divide/wrong/__pycache__/a.pyc", "\0")
    write(lessons_dir / "basics/02-divide/wrong/.DS_Store", "\0")
    write(lessons_dir / "basics/_draft/en.md", source())
    (lessons_dir / "basics/02-divide/en.md").touch()
    library.refresh()
    assert (library.lesson("divide"), library.version) == (lesson, version)


def test_a_folder_with_one_file_is_a_lesson_and_ten_follows_nine(library, lessons_dir):
    write(lessons_dir / "extras/10-b/es.md", source("Hola", id="b"))
    write(lessons_dir / "extras/9-a/en.md", source(id="a"))
    assert ids(library.course("extras").lessons) == ["question-kinds", "a", "b"]
    assert library.lesson("b").page("en").language == "es"


def test_a_moved_lesson_keeps_its_id_and_the_links_to_it(library, lessons_dir):
    (lessons_dir / "basics/02-divide").rename(lessons_dir / "extras/05-renamed")
    for each in (library, Library(lessons_dir)):
        assert (each.lesson("divide").course_id, each.lesson("divide").slug) == ("extras", "renamed")
        assert 'href="/es/l/divide/"' in prose_of(each.lesson("hello"), "es")


def test_a_link_comes_alive_when_its_lesson_arrives(library, lessons_dir):
    write(lessons_dir / "basics/04-a/en.md", source("[b](../05-b/#x) [c](../../glossary/en.md#tool) ![d](d.png)"))
    library.refresh()
    assert "/l/later/" not in prose_of(library.lesson("sample"))
    write(lessons_dir / "basics/05-b/en.md", source(id="later"))
    html = prose_of(load_library(lessons_dir).lesson("sample"))
    assert all(url in html for url in ("/en/l/later/#x", "/en/glossary/#tool", "/media/lessons/sample/d.png"))


def test_a_deleted_course_goes(library, lessons_dir):
    shutil.rmtree(lessons_dir / "extras")
    assert library.lesson("question-kinds") is None
    assert ids(library.courses) == ["basics"]


@pytest.mark.parametrize(("old", "new"), [("id: hello\n", ""), ("- [x]", "- [ ]"), ("A model", "\0")])
def test_a_broken_save_keeps_the_last_good_version_until_it_is_mended(library, lessons_dir, old, new):
    path = lessons_dir / "basics/01-hello/en.md"
    text = path.read_text(encoding="utf-8")
    edit(path, old, new)
    assert len(library.lesson("hello").page("en").questions) == 1
    assert {problem.file for problem in library.problems} == {path}
    write(path, text.replace("Hello, server", "Mended"))
    assert (library.lesson("hello").title.en, library.problems) == ("Mended", ())


def test_with_no_good_version_a_broken_question_is_left_out_whole(lessons_dir):
    edit(lessons_dir / "basics/01-hello/en.md", "- [ ] The model", "- [x] The model")
    lesson = Library(lessons_dir).lesson("hello")
    assert lesson.page("en").questions == ()
    assert "Summary" in prose_of(lesson)
    assert "server's process" not in prose_of(lesson)


def test_unreadable_files_take_down_nothing_else(lessons_dir):
    for name in ("01-hello/en.md", "01-hello/es.md", "en.md", "es.md"):
        (lessons_dir / "basics" / name).write_bytes(b"\x00\x01\x02\x03")
    library = Library(lessons_dir)
    assert ids(library.course("basics").lessons) == ["divide", "withdraw"]
    assert (library.course("basics").audience, len(library.problems)) == ("open", 4)


@pytest.mark.parametrize("lines", ["audience: member", "audience: members\nnot a key"])
def test_a_slip_in_a_private_course_does_not_open_it(lessons_dir, lines):
    edit(lessons_dir / "extras/en.md", "order: 2", lines)
    assert Library(lessons_dir).course("extras").audience == "members"


def test_closing_a_course_takes_effect_despite_a_slip_elsewhere_in_it(library, lessons_dir):
    edit(lessons_dir / "extras/en.md", "order: 2", "order: two\naudience: members")
    assert library.course("extras").audience == "members"


def test_a_copied_folder_does_not_displace_its_original(library, lessons_dir):
    shutil.copytree(lessons_dir / "basics/02-divide", lessons_dir / "basics/00-copy")
    library.refresh()
    assert library.lesson("divide").directory.name == "02-divide"
    assert [(problem.file.parent.name, problem.line) for problem in library.problems] == [("00-copy", 2)]


def test_a_missing_folder_is_an_empty_library(tmp_path):
    assert (Library(tmp_path / "none").lessons, Library(tmp_path / "none").glossary("es")) == ((), ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_command_finds_its_lesson_however_the_pages_were_saved(lessons_dir, encoding):
    for page in lessons_dir.glob("basics/02-divide/*.md"):
        page.write_text(page.read_text("utf-8"), encoding)
    assert (lesson_for_command("divide").id, lesson_for_command("Dividing")) == ("divide", None)


def test_the_tree_is_scanned_at_most_once_a_second(library, lessons_dir, monkeypatch):
    now = time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now)
    library.refresh()
    write(lessons_dir / "more/01-new/en.md", source(id="new"))
    now += 0.9
    assert load_library(lessons_dir).lesson("new") is None
    now += 0.2
    assert load_library(lessons_dir).lesson("new").course_id == "more"


def test_readers_always_get_a_whole_lesson_while_it_is_rewritten(library, lessons_dir):
    path = lessons_dir / "basics/03-withdraw/en.md"
    text = path.read_text(encoding="utf-8")

    def work(number):
        if number % 8 == 0:
            write(path, text.replace("refused", f"refused {number}"))
        return load_library(lessons_dir).lesson("withdraw").page("en").language

    with ThreadPoolExecutor(4) as executor:
        assert set(executor.map(work, range(80))) == {"en"}


def test_only_images_inside_the_lessons_folder_are_assets(library, lessons_dir):
    lesson = library.lesson("divide")
    image, outside = write(lesson.directory / "img/a.png", ""), write(lessons_dir / "basics/b.png", "")
    (lesson.directory / "link.png").symlink_to(outside)
    (lesson.directory / "solution.png").symlink_to(lesson.directory / "solution.py")
    assert asset_path(lesson, "img/a.png") == image
    for name in ("../b.png", str(outside), "link.png", "solution.py", "solution.png", "a\0.png", "", "x" * 9999):
        assert asset_path(lesson, name) is None


def test_a_course_names_its_tracks_and_an_unknown_one_is_ignored(lessons_dir):
    edit(lessons_dir / "basics/en.md", "id: basics\n", "id: basics\ntracks: Secure, ship, shop\n")
    library = load_library(lessons_dir)
    assert library.course("basics").tracks == ("ship", "secure")
    assert library.course("extras").tracks == ()


def test_the_exercises_minutes_are_apart_from_the_readings(lessons_dir):
    edit(lessons_dir / "basics/02-divide/en.md", "minutes: 6\n", "minutes: 6\nexercise_minutes: 15\n")
    lesson = load_library(lessons_dir).course("basics").lessons[1]
    assert (lesson.minutes, lesson.exercise_minutes) == (6, 15)
