import re
import shutil
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from academy.accounts.models import User
from academy.grading.verdict import Verdict
from academy.progress.drafts import current_draft
from academy.progress.lives import lives_of, take_life
from academy.progress.models import Attempt, XpAward
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from tests.learn.workbench.support import files_of, post

pytestmark = pytest.mark.django_db
DIVIDE, LAB = "/en/workbench/divide/check/", "/en/workbench/withdraw/check/"


@pytest.fixture
def always_fails(monkeypatch):
    monkeypatch.setattr("academy.progress.grader.grade", lambda *args, **kwargs: Verdict("failed"))


def test_a_pass_makes_a_guest_shows_its_xp_and_leads_on(client, pool):
    reply = post(client, DIVIDE, source=files_of("divide").solution).json()

    guest = User.objects.get()
    assert (reply["status"], reply["ranOn"], reply["draft"]["owner"]) == ("passed", "server", guest.storage_key)
    assert f"+{sum(award.amount for award in XpAward.objects.all())} XP" in reply["html"]
    assert "Next lesson: Lab: withdraw" in reply["html"]


def test_a_failure_shows_what_was_sent_returned_and_expected_and_marks_the_line(client, pool):
    reply = post(client, DIVIDE, source=files_of("divide").starter).json()

    for words in ("divide(a=", "Tool error", "Error executing tool divide", "Expected", "Why it matters", "Server log"):
        assert words in reply["html"]
    assert reply["faults"][0]["line"] == 9


def test_results_are_in_the_pages_language(client, pool):
    html = post(client, "/es/workbench/divide/check/", source=files_of("divide").starter).json()["html"]

    assert "Error de herramienta" in html
    assert "Expected" not in html


def test_without_javascript_the_reply_is_a_page_that_keeps_the_code(client, pool):
    source = "\n# <b>mío</b>\n" + files_of("divide").solution
    page = client.post(DIVIDE, {"source": source.replace("\n", "\r\n")}).content.decode()

    assert 'data-verdict="passed" data-ran-on="server"' in page
    assert ">\n\n# &lt;b&gt;mío&lt;/b&gt;\nfrom mcp" in page


def test_a_form_that_is_sent_again_later_is_one_attempt_and_the_next_form_is_another(client, learner, always_fails):
    client.force_login(learner)

    def key_in(response):
        return re.search(r'name="key" value="([^"]+)"', response.content.decode())[1]

    first = key_in(client.get("/en/l/withdraw/", follow=True))
    second = key_in(client.post(LAB, {"source": "x", "key": first}))
    with time_machine.travel(timezone.now() + timedelta(minutes=1)):
        client.post(LAB, {"source": "x", "key": first})
        assert Attempt.objects.count() == 1
        client.post(LAB, {"source": "x", "key": second})
        assert Attempt.objects.count() == 2


def test_code_over_the_limit_is_refused_without_a_sandbox(client, pool, monkeypatch):
    monkeypatch.setattr(pool, "run", lambda *args, **kwargs: pytest.fail("It was run."))

    reply = post(client, LAB, source="#" * 70_000).json()

    assert reply["status"] == "failed"
    assert "the limit is 64 KB" in reply["html"]
    assert lives_of(User.objects.get(), timezone.now()).count == 5


@pytest.mark.parametrize(
    ("error", "headline"), [(SandboxBusyError, "Busy, try again"), (SandboxUnavailableError, "Could not check")]
)
def test_a_fault_of_ours_costs_nothing_and_keeps_the_code(client, pool, monkeypatch, error, headline):
    def refuse(*args, **kwargs):
        raise error

    monkeypatch.setattr(pool, "run", refuse)

    reply = post(client, LAB, source="mine = 1").json()

    assert reply["status"] == "unavailable"
    assert headline in reply["html"]
    assert reply["draft"]["source"] == "mine = 1"
    assert not Attempt.objects.exists()


def test_a_lab_names_its_cost_beforehand_unless_lives_are_off(client, settings):
    assert "costs one life" in client.get("/en/l/withdraw/", follow=True).text
    assert "costs one life" not in client.get("/en/l/divide/", follow=True).text
    settings.LIVES_ENABLED = False
    assert "costs one life" not in client.post("/en/workbench/withdraw/run/", {"source": ""}).text


def test_the_last_life_brings_the_wait_and_then_nothing_is_checked(client, learner, always_fails):
    client.force_login(learner)
    for _ in range(4):
        take_life(learner, timezone.now())

    last, refused = (post(client, LAB, source=source, version=1).json() for source in ("one", "two"))

    assert "You have 0 left" in last["html"]
    assert all('id="out-of-lives"' in reply["html"] for reply in (last, refused))
    assert (Attempt.objects.count(), refused["draft"]["source"]) == (1, "two")


def test_code_from_another_persons_page_is_not_checked_as_this_ones(client, learner, author):
    client.force_login(learner)

    assert post(client, DIVIDE, source="theirs", owner=author.storage_key).status_code == 409
    page = client.post(DIVIDE, {"source": "theirs", "owner": author.storage_key}).text

    assert "Your session has ended or changed" in page
    assert "theirs</textarea>" in page
    assert current_draft(learner, "divide") is None


def test_a_press_every_second_is_never_refused_and_a_flood_is(client, guest):
    client.force_login(guest)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for _ in range(125):
            assert post(client, "/en/workbench/divide/run/", source="").status_code == 200
            clock.shift(0.9)
        statuses = {post(client, "/en/workbench/divide/run/", source="").status_code for _ in range(121)}
    assert statuses == {200, 429}


def test_a_waiting_check_is_told_its_place(client, pool, monkeypatch):
    monkeypatch.setattr(pool, "place_in_queue", {"mine": 3}.get)

    assert "number 3 in the queue" in client.get("/en/queue/?ticket=mine").json()["message"]
    assert client.get("/en/queue/?ticket=other").json() == {"place": None, "message": ""}


def test_wrong_requests_are_refused(client):
    assert client.get(DIVIDE).status_code == 405
    assert post(client, DIVIDE).status_code == 400
    assert post(client, "/en/workbench/hello/check/", source="x").status_code == 404
    assert post(client, "/en/workbench/nothing/check/", source="x").status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize("path", ["check", "run", "download", "solution"])
def test_a_locked_course_keeps_its_exercise(client, lessons_dir, path):
    for course in (lessons_dir / "basics").glob("*.md"):
        course.write_text(course.read_text().replace("---\n", "---\naudience: members\n", 1))

    assert post(client, f"/en/workbench/divide/{path}/", source="x").status_code == 403
    assert client.get("/en/workbench/divide/job/").status_code == 403
    assert client.get("/en/drafts/divide/").status_code == 403


def test_a_broken_exercise_leaves_its_lesson_readable(client, lessons_dir):
    (lessons_dir / "basics/02-divide/scenarios.toml").write_text("[[scenario")

    assert "has a fault of ours" in client.get("/en/l/divide/", follow=True).text
    assert post(client, "/en/workbench/divide/run/", source="x").status_code == 503
    assert post(client, DIVIDE, source="x").json()["status"] == "unavailable"


def key_of_new_page(client):
    return re.search(r'name="key" value="([^"]+)"', client.get("/en/l/withdraw/", follow=True).text)[1]


def test_the_same_code_from_a_reloaded_page_is_the_attempt_whose_reply_was_lost(client, learner, always_fails):
    client.force_login(learner)
    post(client, LAB, source="x", key=key_of_new_page(client))
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        html = post(client, LAB, source="x", key=key_of_new_page(client)).json()["html"]
        assert (Attempt.objects.count(), "You have 4 left" in html, "It counts once" in html) == (1, True, True)
        post(client, LAB, source="y", key=key_of_new_page(client))
        assert Attempt.objects.count() == 2


def test_a_lost_pass_shows_its_xp_again_and_tomorrows_pass_is_practice(client, learner, monkeypatch):
    monkeypatch.setattr("academy.progress.grader.grade", lambda *args, **kwargs: Verdict("passed"))
    client.force_login(learner)
    post(client, LAB, source="x", key="lost")
    outcome = "/en/workbench/withdraw/outcome/?key="

    assert "+30 XP" in client.get(outcome + "lost").json()["html"]
    assert "+30 XP" in post(client, LAB, source="x", key="lost").json()["html"]
    assert client.get(outcome + "never-arrived").status_code == 204
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert "+30 XP" not in post(client, LAB, source="x", key=key_of_new_page(client)).json()["html"]
    assert (learner.activity_days.count(), sum(award.amount for award in XpAward.objects.all())) == (2, 30)


def test_a_check_that_arrives_after_a_later_save_leaves_the_draft_alone(client, learner, always_fails):
    client.force_login(learner)
    post(client, "/en/drafts/withdraw/", source="typed while waiting", version=0)

    draft = post(client, LAB, source="checked", version=0, autosaves=1).json()["draft"]

    assert (draft["source"], draft["rivals"], Attempt.objects.get().source) == ("typed while waiting", [], "checked")


def test_a_resent_form_does_not_let_its_page_overwrite_a_later_draft(client, learner, always_fails):
    client.force_login(learner)
    client.post(LAB, {"source": "old", "key": "one", "version": 0})
    post(client, "/en/drafts/withdraw/", source="new", version=1)

    assert 'name="version" value="0"' in client.post(LAB, {"source": "old", "key": "one", "version": 0}).text


@pytest.mark.parametrize("support", ["", "balances = ("])
def test_a_support_file_broken_while_serving_is_a_fault_of_ours(
    client, learner, pool, settings, tmp_path, request, support
):
    settings.LESSONS_DIR = tmp_path
    course = shutil.copytree(request.config.rootpath / "lessons/errors", tmp_path / "errors")
    client.force_login(learner)
    solution = files_of("transfer-credits").solution
    (course / "05-transfer-credits/support/crew.py").write_text(support)

    reply = post(client, "/en/workbench/transfer-credits/check/", source=solution + "# mine\n").json()

    assert (reply["status"], "a fault of ours" in reply["html"]) == ("unavailable", True)
    assert (Attempt.objects.count(), lives_of(learner, timezone.now()).count) == (0, 5)
