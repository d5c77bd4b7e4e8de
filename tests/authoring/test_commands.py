import io
import sys

import pytest
from django.core.management import CommandError

from academy import cli
from academy.content.library import current_library
from tests.content.support import edit, source, write


def test_check_lessons_describes_the_library_as_json(command, lessons_dir):
    status, report, _ = command("check_lessons", lessons_dir, "--json", "--no-run")
    assert (status, report["problems"]) == (0, [])
    assert report["courses"][1] == {
        "id": "extras",
        "lessons": [{"id": "question-kinds", "languages": ["en", "es"], "questions": 6, "exercise": False}],
    }


def test_check_lessons_fails_on_an_error_but_not_on_a_warning(command, lessons_dir):
    (lessons_dir / "basics/01-hello/es.md").unlink()
    assert command("check_lessons", "--no-run")[0] == 0
    edit(lessons_dir / "basics/01-hello/en.md", "title:", "titel:")
    status, report, _ = command("check_lessons", "--no-run", "--json", "--lesson", "hello")
    assert status == 1
    assert set(report["problems"][0]) == {"file", "line", "severity", "message"}
    assert "01-hello/en.md:1: error: The front matter has no `title`" in command("check_lessons", "--no-run")[1]


def test_check_lessons_updates_replies_and_then_passes(command, lessons_dir, pool):
    path = lessons_dir / "basics/01-hello/es.md"
    true = path.read_bytes()
    edit(path, '"text": "Hello, Ada!"', '"text": "Hola"')
    status, output, notes = command("check_lessons", "--lesson", "hello", "--update-replies")
    assert (status, output, path.read_bytes()) == (0, "Checked 1 lesson, 0 errors, 0 warnings.\n", true)
    assert "es.md" in notes


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "not a folder"),
        (["tests/fixtures/lessons/basics"], "use --course"),
        (["--course", "nope"], "basics, extras"),
        (["--lesson", "nope"], "no lesson"),
        (["--update-replies"], "Leave out --no-run"),
    ],
)
def test_check_lessons_refuses_what_it_cannot_check(command, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        command("check_lessons", "--no-run", *arguments)


def test_new_lesson_goes_last_and_is_served_at_once(command, lessons_dir):
    command("new_lesson", "basics", "retry", "--title", 'Retry: "safely" #1', "--title-es", "Reintentar $5")
    lesson = current_library().lesson("retry")
    assert (lesson.directory.name, lesson.title.en, lesson.title.es) == (
        "04-retry",
        'Retry: "safely" #1',
        "Reintentar $5",
    )
    assert lesson.exercise


def test_new_lesson_makes_its_course_and_can_do_without_an_exercise(command, lessons_dir):
    command("new_lesson", "new-course", "reading", "--no-exercise")
    assert current_library().courses[-1].lessons[0].exercise is None
    *warnings, summary = command("check_lessons", "--no-run")[1].splitlines()
    assert summary == "Checked 5 lessons, 0 errors, 4 warnings."
    assert all("The example's text is still here" in line for line in warnings)


def test_new_lesson_warns_that_an_upgrade_deletes_what_is_in_the_package(command, lessons_dir, monkeypatch):
    assert command("new_lesson", "basics", "outside")[2] == ""
    monkeypatch.setattr("academy.__file__", str(lessons_dir.parent / "__init__.py"))
    assert "academy copy_lessons" in command("new_lesson", "basics", "inside")[2]


def test_check_lessons_words_its_problems_in_the_language_asked_for(command, lessons_dir):
    edit(lessons_dir / "basics/01-hello/en.md", "minutes: ", "minutes: about ")
    edit(lessons_dir / "basics/02-divide/scenarios.toml", 'id = "zero"', 'id = "zero"\nvariants = "2"')
    english, spanish = (command("check_lessons", "--no-run", "--language", code)[1] for code in ("en", "es"))
    assert all(words in english for words in ("Write a whole number.", "`variants` must be a whole number."))
    assert all(words in spanish for words in ("Escribe un número entero.", "`variants` debe ser un número entero."))
    assert spanish.endswith("4 lecciones, 2 errores, 0 advertencias.\n")


@pytest.mark.parametrize(
    ("course", "lesson"), [("basics", "../../out"), ("../out", "a"), ("basics", "hello"), ("glossary", "a")]
)
def test_new_lesson_refuses_a_bad_or_taken_id_and_writes_nothing(command, lessons_dir, course, lesson):
    before = set(lessons_dir.parent.rglob("*"))
    with pytest.raises(CommandError, match=" id"):
        command("new_lesson", course, lesson)
    assert set(lessons_dir.parent.rglob("*")) == before


def test_render_lesson_prints_the_title_and_body(command, tmp_path):
    path = write(tmp_path / "notes.md", source("*Hi* [a](other.md)", title="A <b>: c"))
    expected = '<h1>A &lt;b&gt;: c</h1>\n<p><em>Hi</em> <a href="other.md">a</a></p>\n'
    assert command("render_lesson", path) == (0, expected, "")


def test_render_lesson_prints_questions_without_their_answers(command, lessons_dir):
    _, html, _ = command("render_lesson", lessons_dir / "basics/02-divide/en.md")
    assert "It retries the call" in html
    assert "Nothing is retried" not in html


def test_render_lesson_prints_problems_and_fails(command, tmp_path):
    status, html, problems = command("render_lesson", write(tmp_path / "en.md", "---\nid: a\noops\n---\n"))
    assert (status, html) == (1, "")
    assert "en.md:3: error:" in problems
    assert "no such file" in command("render_lesson", tmp_path / "gone.md")[2]


def test_render_lesson_prints_utf8_whatever_the_locale(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    monkeypatch.setattr(
        "sys.argv", ["academy", "render_lesson", str(write(tmp_path / "es.md", source(title="Señal →")))]
    )
    cli.main()
    assert sys.stdout.buffer.getvalue().decode() == "<h1>Señal →</h1>\n"
