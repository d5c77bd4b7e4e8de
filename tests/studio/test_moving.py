"""Renaming, moving and reordering."""

import pytest
from django.utils import timezone

from academy.authoring.lint.suite import check_library
from academy.content.library import Library, current_library
from academy.progress.answers import answer_question
from academy.progress.standing import completed_lesson_ids, standing_of
from academy.studio.conflicts import conflicts_in
from academy.studio.moving import with_title
from tests.studio.support import as_a_learner, drafted, fields_of, snapshot, workspace


def order_of(course_id):
    return [lesson.id for lesson in current_library().course(course_id).lessons]


def test_progress_and_the_old_address_survive_a_rename_and_a_move(ana, learner, client, lessons_dir):
    lesson, now = current_library().lesson("hello"), timezone.now()
    for question in lesson.page("en").questions:
        right = [option.id for option in question.options if option.correct]
        answer_question(learner, lesson, question, right, language="en", now=now)
    xp = standing_of(learner, now).xp

    ana.rename("hello", title_en='Hello: "again" #2', slug="hello-again", course="extras")

    after_a_restart = Library(lessons_dir).lesson("hello")
    assert after_a_restart.directory == lessons_dir / "extras/02-hello-again"
    assert (after_a_restart.title.en, after_a_restart.title.es) == ('Hello: "again" #2', lesson.title.es)
    assert "hello" in completed_lesson_ids(learner)
    assert standing_of(learner, now).xp == xp > 0
    assert client.get("/en/courses/basics/hello/").url == "/en/courses/extras/hello/"


def test_a_rename_publishes_nothing_else_and_keeps_the_draft(ana):
    ana.open("hello").append("Unfinished.")
    ana.rename("hello", title_en="Renamed")
    page = as_a_learner("hello").text
    assert "Renamed" in page
    assert "Unfinished." not in page
    assert 'title: "Renamed"' in drafted("hello")
    assert "Published." in ana.open("hello").publish()


def test_a_form_left_open_undoes_no_other_rename(ana, bo):
    initial = ana.get("lessons/hello/rename/").context["form"].initial
    bo.rename("hello", title_en="Theirs", course="extras")
    hidden = {f"initial-{name}": value for name, value in initial.items()}
    ana.post("lessons/hello/rename/", **initial | hidden | {"title_es": "Mío"})
    lesson = current_library().lesson("hello")
    assert (lesson.title.en, lesson.title.es, lesson.course_id) == ("Theirs", "Mío", "extras")


@pytest.mark.parametrize("slug", ["../out", "a/b", ".hidden", "_off", "scenarios.py"])
def test_a_folder_name_cannot_leave_the_course_or_the_site(ana, lessons_dir, slug):
    before = snapshot(lessons_dir)
    assert "slug" in ana.rename("hello", slug=slug).context["form"].errors
    assert snapshot(lessons_dir) == before


def test_reordering_twice_is_the_same_as_once(ana):
    for _ in range(2):
        ana.post("lessons/withdraw/position/", position=2)
        assert order_of("basics") == ["hello", "withdraw", "divide"]
    assert ana.post("lessons/withdraw/position/", position="up").status_code == 400


def test_links_follow_a_lesson_in_published_pages_and_in_drafts(ana, lessons_dir):
    page = lessons_dir / "basics/02-divide/en.md"
    page.write_text(page.read_text() + "\n[Back](../01-hello/en.md) and [on][next].\n\n[next]: ../03-withdraw/en.md\n")
    ana.open("divide").append("[Again](../01-hello/en.md)")

    ana.post("lessons/withdraw/position/", position=1)
    ana.rename("hello", slug="greeting", course="extras")

    assert "[Back](../../extras/02-greeting/en.md)" in (lessons_dir / "basics/03-divide/en.md").read_text()
    assert "[next]: ../01-withdraw/en.md" in drafted("divide")
    assert "[Again](../../extras/02-greeting/en.md)" in drafted("divide")
    assert not conflicts_in(workspace("divide"))
    assert not check_library(Library(lessons_dir))


def test_an_unpublished_lesson_moves_without_touching_the_lessons(ana, lessons_dir):
    before = snapshot(lessons_dir)
    ana.post("new-lesson/", course="basics", title_en="Soon")
    ana.rename("soon", course="extras", title_en="Later")
    assert snapshot(lessons_dir) == before
    ana.open("soon").publish()
    assert order_of("extras")[-1] == "soon"
    assert current_library().lesson("soon").title.en == "Later"


def test_a_title_of_several_lines_is_replaced_whole():
    text = "---\nid: a\nTitle: >\n  Two\n  lines\nminutes: 3\n---\ntitle: body\n"
    assert with_title(text, "One") == '---\nid: a\ntitle: "One"\nminutes: 3\n---\ntitle: body\n'


def test_the_title_that_the_form_shows_is_applied_though_only_the_draft_had_it(ana):
    tab = ana.open("hello")
    tab.replace(current_library().lesson("hello").title.en, "Typed in the draft")
    tab.append("Unfinished.")
    assert "This is the draft" in ana.get("lessons/hello/rename/").text
    ana.rename("hello")
    assert current_library().lesson("hello").title.en == "Typed in the draft"
    assert "Unfinished." not in as_a_learner("hello").text


def test_a_rename_that_does_nothing_never_says_saved(ana, lessons_dir):
    assert "title_en" in ana.rename("hello", title_en=" ").context["form"].errors
    assert "Nothing was changed" in ana.client.get(ana.rename("hello").url).text
    (lessons_dir / "basics/01-hello/es.md").write_text("Sin cabecera.")
    assert "cannot be read" in ana.rename("hello", title_es="Hola", slug="moved").text
    assert (lessons_dir / "basics/01-hello").exists()


def test_a_form_left_open_asks_before_it_replaces_a_newer_title(ana, bo):
    fields = fields_of(ana.get("lessons/hello/rename/")) | {"course": "basics", "title_en": "Mine"}
    bo.rename("hello", title_en="Theirs")
    refusal = ana.post("lessons/hello/rename/", **fields)
    assert "changed to “Theirs” after you opened" in refusal.text
    assert current_library().lesson("hello").title.en == "Theirs"
    ana.post("lessons/hello/rename/", **fields_of(refusal), course="basics")
    assert current_library().lesson("hello").title.en == "Mine"


def test_a_form_left_open_does_not_publish_a_title_that_was_drafted_later(ana, bo):
    fields, title = fields_of(ana.get("lessons/hello/rename/")), current_library().lesson("hello").title.en
    bo.open("hello").replace(title, "Half-writ")
    ana.post("lessons/hello/rename/", **fields | {"course": "extras"})
    lesson = current_library().lesson("hello")
    assert (lesson.title.en, lesson.course_id) == (title, "extras")


@pytest.mark.parametrize("drafted_before", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [("Go ", "Now go "), (" again.", " once more."), ("03-withdraw/en.md\n", "03-withdraw/en.md\nThe end.\n")],
)
def test_reordering_gives_an_open_editor_no_conflict_even_beside_a_link(ana, bo, lessons_dir, old, new, drafted_before):
    page = lessons_dir / "basics/02-divide/en.md"
    page.write_text(page.read_text() + "\nGo [back](../01-hello/en.md) again.\n\n[next]: ../03-withdraw/en.md\n")
    tab = ana.open("divide")
    if drafted_before:
        tab.replace("\n## ", "\nEarly.\n\n## ")
    bo.post("lessons/withdraw/position/", position=1)

    assert not tab.replace(old, new)["conflict"]

    assert tab.text == drafted("divide")
    assert all(words in tab.text for words in (new.replace("03-", "01-"), "../02-hello/", "../01-withdraw/"))
    assert "Published." in tab.publish()
