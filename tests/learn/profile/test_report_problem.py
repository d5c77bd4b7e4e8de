import pytest

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.problems import open_reports, reopen_report, resolve_report
from tests.progress.support import NOON, fail, lock_course

URL = "/es/l/divide/report/"


def test_a_report_carries_the_lesson_the_language_and_the_latest_attempt(client, learner):
    client.force_login(learner)
    attempt = fail(learner, current_library().lesson("divide"), 2).attempt
    for _ in range(2):
        assert "Gracias" in client.post(URL, {"message": " Falta un \x00 paso "}).text
    (report,) = open_reports("divide")
    assert (report.language, report.attempt, report.message) == ("es", attempt, "Falta un \ufffd paso")
    assert not open_reports("hello")


def test_a_reader_can_report_and_an_author_can_resolve_and_reopen(client, author):
    client.post(URL, {"message": "A typo"})
    (report,) = open_reports()
    assert (report.user.is_guest, report.attempt) == (True, None)
    resolve_report(report, by=author, now=NOON)
    assert not open_reports()
    reopen_report(report)
    assert list(open_reports()) == [report]


@pytest.mark.parametrize(("message", "reason"), [(" ", "Cuéntanos qué falla"), ("<b>" * 700, "2000")])
def test_a_bad_message_is_explained_and_handed_back(client, db, message, reason):
    response = client.post(URL, {"message": message}, headers={"HX-Request": "true"})
    assert (response.status_code, reason in response.text) == (422, True)
    assert response.text.count("&lt;b&gt;") == message.count("<b>")
    assert not User.objects.exists()


def test_a_flood_is_stopped_and_the_text_handed_back(client, learner):
    client.force_login(learner)
    response = [client.post(URL, {"message": f"Number {number}"}) for number in range(21)][-1]
    assert (open_reports().count(), "Number 20" in response.text) == (20, True)


def test_reports_need_a_post_and_an_open_lesson(client, db, lessons_dir):
    assert client.get(URL).status_code == 405
    assert client.post("/en/l/unknown/report/", {"message": "x"}).status_code == 404
    lock_course(lessons_dir, "basics")
    assert client.post(URL, {"message": "x"}).status_code == 403


@pytest.mark.parametrize(
    ("fields", "code"), [({"source": "in the <editor>"}, "in the &lt;editor&gt;"), ({}, "# saved")]
)
def test_a_report_made_before_any_check_shows_the_author_the_code(client, learner, author, fields, code):
    client.force_login(learner)
    client.post("/en/drafts/divide/", {"source": "# saved"})
    client.post(URL, {"message": "Run says something odd"} | fields)

    client.force_login(author)
    assert "no attempt" not in client.get("/en/studio/problems/").text
    assert code in client.get(f"/en/studio/problems/{open_reports().get().pk}/").text
