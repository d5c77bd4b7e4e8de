import pytest

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.standing import completed_lesson_ids
from tests.progress.support import lock_course, xp

URL = "/en/l/reading/read/"


@pytest.fixture(autouse=True)
def _reading(db, lessons_dir):
    folder = lessons_dir / "extras" / "09-reading"
    folder.mkdir()
    (folder / "en.md").write_text("---\nid: reading\ntitle: Reading\n---\n\nOnly words.\n")
    current_library().refresh()


def test_a_reader_marks_a_lesson_as_read_once(client):
    assert "Mark as read" in client.get("/en/l/reading/", follow=True).text
    assert "+10 XP" in client.post(URL, headers={"HX-Request": "true"}).text
    page = client.post(URL, follow=True).text
    assert ("Lesson complete" in page, "Mark as read" in page) == (True, False)
    assert xp(User.objects.get()) == 10


@pytest.mark.parametrize("lesson_id", ["hello", "withdraw"])
def test_a_lesson_with_work_in_it_is_not_marked(client, learner, lesson_id):
    client.force_login(learner)
    assert "Mark as read" not in client.get(f"/en/l/{lesson_id}/", follow=True).text
    assert client.post(f"/en/l/{lesson_id}/read/").status_code == 400
    assert not completed_lesson_ids(learner)


def test_marking_needs_a_post_and_an_open_lesson(client, lessons_dir):
    assert client.get(URL).status_code == 405
    lock_course(lessons_dir, "extras")
    assert client.post(URL).status_code == 403
