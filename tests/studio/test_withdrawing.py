"""Taking a lesson or a course off the site, and putting it back."""

from django.utils import timezone

from academy.content.library import Library, current_library
from academy.progress.models import Completion
from tests.studio.support import as_a_learner, history_of, snapshot


def test_a_withdrawn_lesson_leaves_the_site_and_nothing_of_it_is_lost(ana, learner, client, lessons_dir):
    Completion.objects.create(user=learner, lesson_id="hello", created_at=timezone.now())
    published = (lessons_dir / "basics/01-hello/en.md").read_text()
    ana.open("hello").append("Unpublished.")

    for _press in range(2):
        assert ana.post("lessons/hello/withdraw/").url == "/en/studio/lessons/hello/history/"

    assert as_a_learner("hello").status_code == 404
    assert Library(lessons_dir).lesson("hello") is None
    assert history_of("hello") == [published, f"{published}\nUnpublished.\n"]
    assert Completion.objects.filter(user=learner, lesson_id="hello").exists()
    client.force_login(learner)
    assert client.get("/en/me/").status_code == 200
    assert "/lessons/hello/history/" in ana.get().text
    assert "Unpublished." in ana.get("lessons/hello/history/1/").text


def test_the_id_of_a_withdrawn_lesson_is_not_given_out_again(ana):
    ana.post("lessons/hello/withdraw/")
    assert "in use, or once was" in ana.post("new-lesson/", course="basics", title_en="Hello").text


def test_a_lesson_is_put_back_with_every_file_that_it_had(ana, lessons_dir):
    (lessons_dir / "basics/03-withdraw/notes.txt").write_text("Not the studio's.")
    before = snapshot(lessons_dir)
    ana.post("lessons/withdraw/withdraw/")
    for _press in range(2):
        ana.post("lessons/withdraw/put-back/")
    assert snapshot(lessons_dir) == before
    assert len(history_of("withdraw")) == 2


def test_a_lesson_whose_place_was_taken_comes_back_last(ana):
    ana.post("lessons/hello/withdraw/")
    ana.post("lessons/withdraw/position/", position=1)
    ana.post("lessons/hello/put-back/")
    assert [lesson.id for lesson in current_library().course("basics").lessons] == ["withdraw", "divide", "hello"]


def test_text_typed_into_a_lesson_that_has_gone_is_kept_in_its_history(ana, bo):
    tab = ana.open("hello")
    bo.post("lessons/hello/withdraw/")
    assert "Your text was put in its history" in tab.append("Too late.")["error"]
    assert "Too late." in history_of("hello")[0]
    assert "withdrawn" in tab.press("publish")["error"]
    assert {ana.get(f"lessons/hello/{page}").url for page in ("", "changes/", "rename/", "withdraw/")} == {
        "/en/studio/lessons/hello/history/"
    }


def test_only_an_empty_course_can_be_withdrawn(ana, lessons_dir):
    assert "still has lessons" in ana.post("courses/extras/withdraw/").text
    ana.post("lessons/question-kinds/withdraw/")
    ana.post("new-lesson/", course="extras", title_en="Soon")
    assert "still has lessons" in ana.post("courses/extras/withdraw/").text
    ana.post("lessons/soon/changes/discard/")

    ana.post("courses/extras/withdraw/")

    assert [section.course.id for section in ana.get().context["sections"]] == ["basics"]
    assert "in use, or once was" in ana.post("new-course/", title_en="Extras").text
    assert "put that back first" in ana.post("lessons/question-kinds/put-back/").text
    ana.post("courses/extras/put-back/")
    ana.post("lessons/question-kinds/put-back/")
    assert as_a_learner("question-kinds").status_code == 200
