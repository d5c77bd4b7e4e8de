"""A slow link, a lost reply, a double click and a full queue, on the page."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.grading.verdict import Verdict
from academy.progress.drafts import current_draft
from academy.progress.lives import lives_of
from academy.sandbox.errors import SandboxBusyError
from tests.learn.workbench.support import files_of, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE, LAB = "/en/l/divide/", "/en/l/withdraw/"
RETRYING = "The server is busy. Trying again"


@pytest.fixture(autouse=True)
def _signed_in(page, client, learner):
    sign_in(page.context, client, learner)


@pytest.fixture
def verdicts(monkeypatch):
    """A slow grader, which passes code that says so."""

    def grade(files, source, *, ticket):
        time.sleep(0.5)
        return Verdict("passed" if "# right" in source else "failed")

    monkeypatch.setattr("academy.progress.grader.grade", grade)


@pytest.fixture
def full_once(pool, monkeypatch):
    refusals, run = [SandboxBusyError], pool.run

    def run_unless_full(*args, **kwargs):
        if refusals:
            raise refusals.pop()
        return run(*args, **kwargs)

    monkeypatch.setattr(pool, "run", run_unless_full)
    return refusals


def lose_reply(page, url):
    page.route(url, lambda route: (route.fetch(), route.abort()), times=1)


@pytest.mark.parametrize(
    ("source", "verdict", "words", "lives"),
    [("# wrong", "failed", "You have 4 left", 4), ("# right", "passed", "+30 XP", 5)],
)
def test_a_lost_verdict_is_shown_after_a_reload_and_counts_once(
    bench, page, learner, verdicts, source, verdict, words, lives
):
    bench.open(LAB).write(source)
    lose_reply(page, "**/check/")
    bench.press("Check", "unavailable")
    learner.attempts.update(created_at=(then := timezone.now() - timedelta(minutes=1)))
    learner.xp_awards.update(created_at=then)

    page.reload()
    bench.expect_verdict(verdict)
    expect(bench.results).to_contain_text(words)
    bench.press("Check", verdict)

    expect(bench.results).to_contain_text(words)
    expect(page.locator("[data-conflict-notice]")).to_be_hidden()
    assert (learner.attempts.count(), lives_of(learner, timezone.now()).count) == (1, lives)


def test_a_check_that_hangs_holds_up_no_save_and_can_be_stopped(bench, page, learner, verdicts):
    held = []
    page.route("**/check/", lambda route: held.append(route), times=1)
    bench.open(LAB).write("# first")
    bench.button("Check").click()

    bench.save("# typed while waiting")
    assert current_draft(learner, "withdraw").source == "# typed while waiting"
    bench.press("Stop", "unavailable")

    expect(bench.results).to_contain_text("Stopped waiting")
    bench.press("Check", "failed")
    assert learner.attempts.get().source == "# typed while waiting"


def test_a_check_that_hangs_is_given_up_by_itself(bench, page):
    page.clock.install()
    page.route("**/check/", lambda route: None)
    bench.open(LAB)
    with page.expect_request("**/check/"):
        bench.button("Check").click()

    page.clock.fast_forward(91_000)

    bench.expect_verdict("unavailable")
    expect(bench.results).to_contain_text("connection dropped")


def test_a_check_that_arrives_late_overwrites_nothing(bench, page, learner, verdicts):
    held = []
    page.route("**/check/", lambda route: held.append(route))
    bench.open(LAB).write("# first")
    bench.button("Check").click()
    bench.save("# second")

    held[0].continue_()

    bench.expect_verdict("failed")
    bench.expect_code("# second")
    draft = current_draft(learner, "withdraw")
    assert (draft.source, draft.rivals, learner.attempts.get().source) == ("# second", (), "# first")


@pytest.mark.parametrize("width", [1280, 375])
def test_the_second_click_of_a_double_click_stops_nothing(bench, page, learner, verdicts, pool, width):
    page.set_viewport_size({"width": width, "height": 800})
    bench.open(DIVIDE).page.get_by_role("link", name="Write your code").click()
    bench.button("Check").dblclick(delay=60)
    bench.expect_verdict("failed")

    page.get_by_role("link", name="Stuck?").click()
    bench.button("What is wrong?").dblclick(delay=60)

    expect(page.locator(".tutor-answer")).to_be_visible()
    assert [turn.status for turn in learner.tutor_turns.all()] == ["answered"]


def test_a_question_whose_reply_was_lost_is_one_turn(bench, page, learner):
    bench.open(DIVIDE)
    lose_reply(page, "**/tutor/ask/")
    page.get_by_label("Ask the tutor").fill("Does raising stop the server?")
    bench.button("Ask").click()
    expect(page.locator("#prompt")).to_contain_text("connection dropped")

    bench.button("Ask").click()

    expect(page.locator(".tutor-answer")).to_be_visible()
    assert learner.tutor_turns.count() == 1


@pytest.mark.parametrize("button", ["Check", "Run"])
def test_a_full_queue_is_tried_again_by_the_page(bench, page, learner, full_once, button):
    bench.open(DIVIDE).write(files_of("divide").solution)
    bench.button(button).click()

    expect(page.locator("[data-activity]")).to_contain_text(RETRYING)
    bench.expect_verdict("passed")
    assert (full_once, learner.attempts.count()) == ([], button == "Check")


def test_the_playground_tries_a_full_queue_again(bench, page, full_once):
    bench.open("/en/playground/").button("Run").click()

    expect(page.locator("[data-activity]")).to_contain_text(RETRYING)
    expect(page.locator("[data-offers]")).to_contain_text("add_note")


def test_the_tutor_tries_a_full_queue_again(bench, page, learner, full_once):
    bench.open(DIVIDE).button("What is wrong?").click()

    expect(page.locator("#tutor-waiting")).to_be_visible()
    expect(page.locator(".tutor-answer")).to_contain_text("Division by zero")
    assert learner.tutor_turns.count() == 1


def test_stop_ends_the_retries(bench, page, learner, full_once):
    bench.open(DIVIDE).button("Check").click()
    expect(page.locator("[data-activity]")).to_contain_text(RETRYING)

    bench.press("Stop", "unavailable")

    assert not learner.attempts.exists()


def test_a_report_carries_the_code_in_the_editor(bench, page, learner):
    page.route("**/drafts/**", lambda route: route.abort() if route.request.method == "POST" else route.fallback())
    bench.open(DIVIDE).write("# only run")
    page.get_by_text("Report a problem").click()
    page.get_by_label("What is wrong or unclear?").fill("Unclear")

    bench.button("Send report").dblclick()

    expect(page.get_by_text("Thank you.")).to_be_visible()
    assert learner.problem_reports.get().source == "# only run"
