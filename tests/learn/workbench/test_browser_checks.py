"""Check, as the page shows it."""

import re
import threading
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from academy.grading.verdict import Verdict
from academy.progress.lives import lives_of
from tests.learn.workbench.support import files_of, sign_in

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
DIVIDE, LAB = "/en/l/divide/", "/en/l/withdraw/"


@pytest.fixture(autouse=True)
def _signed_in(page, client, learner):
    sign_in(page.context, client, learner)


def test_a_double_click_costs_one_life_and_the_pass_pays_in_the_header(bench, page, learner, pool):
    bench.open(LAB)
    expect(bench.button("Check")).to_have_accessible_description(re.compile("costs one life"))

    bench.button("Check").dblclick()
    bench.expect_verdict("failed")
    expect(bench.results).to_contain_text("You have 4 left")
    assert learner.attempts.count() == 1

    bench.write(files_of("withdraw").solution)
    bench.press("Check", "passed")
    expect(page.locator("#standing")).to_contain_text(page.locator(".outcome-xp").inner_text().lstrip("+"))
    expect(page.get_by_text("costs one life")).to_have_count(0)


def test_a_check_whose_reply_was_lost_is_not_charged_again(bench, page, learner, pool):
    bench.open(LAB)
    page.route("**/check/", lambda route: (route.fetch(), route.abort()), times=1)
    bench.press("Check", "unavailable")
    learner.attempts.update(created_at=timezone.now() - timedelta(minutes=1))

    bench.press("Check", "failed")

    assert lives_of(learner, timezone.now()).count == 4


def test_a_flood_fails_its_own_scenario_and_prints_are_shown_apart(bench, page, pool):
    flood = 'print("<debug>", end="")\n    while b == 0:\n        print("x" * 99)\n    return'
    bench.open(DIVIDE).write(files_of("divide").starter.replace("return", flood))

    bench.press("Check", "failed")

    expect(bench.results.locator("[data-scenario]")).to_have_count(2)
    quotient, zero = (bench.results.locator(f"[data-scenario={name}]") for name in ("quotient", "zero"))
    expect(quotient).to_have_attribute("data-status", "passed")
    expect(quotient.locator(".wire-output pre")).to_have_text("<debug>")
    expect(zero).to_have_attribute("data-status", "failed")
    assert len(zero.text_content()) < 50_000


def test_an_empty_editor_and_an_oversized_file_are_refused_in_words(bench, page):
    bench.open(DIVIDE).write(" ")
    bench.press("Check", "failed")
    expect(bench.results).to_contain_text("Your code did not run")

    page.route("**/check/", lambda route: route.abort())
    bench.write("# " + "ñ" * 33_000)
    bench.press("Check", "failed")
    expect(bench.results).to_contain_text("over 64 KB")


def test_a_waiting_check_shows_its_place(bench, page, pool, monkeypatch):
    places, released = {}, threading.Event()

    def wait_in_line(files, source, *, ticket):
        places[ticket] = 4
        released.wait(60)
        return Verdict("passed")

    monkeypatch.setattr("academy.progress.grader.grade", wait_in_line)
    monkeypatch.setattr(pool, "place_in_queue", places.get)
    bench.open(DIVIDE).button("Check").click()

    expect(page.get_by_text("you are number 4 in the queue")).to_be_visible()
    released.set()
    bench.expect_verdict("passed")


def test_a_past_attempt_is_reopened_and_the_solution_revealed_on_confirmation(bench, page, learner):
    bench.open(DIVIDE)
    for blank in (" ", "  ", "   "):
        bench.write(blank)
        bench.press("Check", "failed")
    bench.write("# newer")

    bench.button("Attempts").click()
    bench.button("Reopen").first.click()
    bench.expect_code("   ")
    bench.button("Attempts").click()
    bench.button("Reopen").last.click()
    bench.expect_code(" ")
    expect(bench.results).to_contain_text("Your attempt of")
    bench.button("Undo").click()
    bench.expect_code("# newer")

    bench.button("Solution").click()
    expect(bench.button("Keep trying")).to_be_focused()
    bench.button("Reveal the solution").click()
    expect(page.get_by_role("dialog")).to_contain_text("b cannot be zero")
    bench.expect_code("# newer")
