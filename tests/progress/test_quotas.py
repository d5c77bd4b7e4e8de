"""A learner at a total is told so, and loses nothing."""

import pytest
from django.urls import reverse

from academy.content.library import current_library
from academy.progress import quotas
from academy.progress.drafts import current_draft
from tests.accounts.support import browser_of
from tests.progress.support import NOON, pick

JSON = {"Accept": "application/json"}
LONG = "# long\n" * 10_000


def check(browser, source, **fields):
    return browser.post("/en/workbench/divide/check/", {"source": source, **fields}, headers=JSON)


def save(browser, source, version, **fields):
    return browser.post("/en/drafts/divide/", {"source": source, "version": version, **fields}, headers=JSON)


@pytest.mark.parametrize(("total", "most"), [("MAX_CHECKS", 2), ("MAX_CHECK_BYTES", 3 * len(LONG))])
def test_a_check_past_the_total_is_refused_with_its_code_saved(guest, monkeypatch, total, most):
    monkeypatch.setattr(quotas, total, most)
    browser = browser_of(guest)
    replies = [check(browser, f"fail {number} {LONG}", version=number, key=number) for number in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 413]
    assert "Your code is saved" in replies[-1].text
    assert (guest.attempts.count(), current_draft(guest, "divide").source) == (2, f"fail 2 {LONG}")
    # A repeat stores nothing, so it still gets its verdict.
    assert check(browser, f"fail 1 {LONG}", key=1).json()["status"] == "failed"


def test_past_the_total_a_draft_can_be_edited_or_trimmed_and_not_multiplied(guest, learner, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_DRAFTS_CHARACTERS", 2 * len(LONG))
    browser = browser_of(guest)
    assert [save(browser, f"{LONG}{tab}", 0).status_code for tab in "abc"] == [200, 200, 413]
    refused = save(browser, f"{LONG}b, and more", 2)
    assert (refused.status_code, "kept in this browser" in refused.text) == (413, True)
    assert save(browser, f"{LONG}b", 2, replaced="# another").status_code == 413
    draft = current_draft(guest, "divide")
    assert (draft.source, len(draft.rivals)) == (f"{LONG}b", 1)
    assert save(browser, "# long\n", 2).status_code == 200
    assert save(browser_of(learner), LONG, 0).status_code == 200


def test_an_answer_past_the_total_is_refused(guest, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_ANSWERS", 1)
    browser, question = browser_of(guest), current_library().lesson("divide").page("en").questions[0]
    fields = [{"turn": turn, "answer": pick(question, right=False)} for turn in (0, 1)]
    replies = [
        browser.post(f"/es/review/divide/{question.id}/", each, headers={"Accept": "text/html"}) for each in fields
    ]
    assert [reply.status_code for reply in replies] == [200, 413]
    assert "<h1>No hay espacio para eso</h1>" in replies[-1].text
    assert guest.answers.count() == 1


def test_only_open_reports_count_towards_their_total(guest, monkeypatch):
    monkeypatch.setattr(quotas, "MAX_OPEN_REPORTS", 1)
    browser = browser_of(guest)

    def is_refused(message):
        return browser.post(reverse("report_problem", args=["divide"]), {"message": message}).status_code == 413

    assert [is_refused(message) for message in ["One", "One", "Two"]] == [False, False, True]
    guest.problem_reports.update(resolved_at=NOON)
    assert not is_refused("Two")
