"""Requests that really overlap, each on a connection of its own."""

from functools import partial
from threading import Barrier

import pytest

from academy.progress.drafts import current_draft, save_draft
from academy.progress.lives import lives_of
from academy.progress.merge import merge_progress
from academy.progress.review import answer_review
from tests.progress.support import LAB, NOON, QUIZ, answer, at, at_once, fail, submit, verdict_for, xp

pytestmark = pytest.mark.django_db(transaction=True)


def overlap(grader, runs):
    """Let no run end until all have begun."""
    all_running = Barrier(runs)

    def judge(source):
        all_running.wait(60)
        return verdict_for(source)

    grader.judge = judge


@pytest.mark.parametrize("keys", [("k", "k"), ("one tab", "another tab")])
def test_a_double_submit_costs_one_life_and_pays_once(learner, grader, keys):
    overlap(grader, 2)
    # Their clocks differ by more than a double click's, as two nodes' may.
    sends = list(zip([NOON, at(seconds=3)], keys, strict=True))
    first, second = at_once(*(partial(submit, learner, LAB, "fail", now, key) for now, key in sends))
    assert first.attempt == second.attempt
    assert lives_of(learner, at(minutes=1)).count == 4

    outcomes = at_once(*(partial(submit, learner, LAB, "pass", now, key) for now, key in sends))
    assert sorted(outcome.xp for outcome in outcomes) == [0, 20]
    assert (xp(learner), learner.attempts.count()) == (20, 2)


def test_different_passes_at_once_are_all_kept_and_pay_once(learner, grader):
    overlap(grader, 4)
    at_once(*(partial(submit, learner, LAB, f"pass {number}") for number in range(4)))
    assert sorted(learner.attempts.values_list("ordinal", "practice")) == [(1, False), (2, True), (3, True), (4, True)]
    assert xp(learner) == 30


def test_failures_at_once_never_take_more_lives_than_there_are(learner, grader):
    fail(learner, LAB, 4)
    overlap(grader, 3)
    at_once(*[partial(fail, learner, LAB)] * 3)
    assert lives_of(learner, at(minutes=30)).count == 1


def test_one_answer_sent_twice_is_one_answer(learner):
    at_once(*[partial(answer, learner, QUIZ, "q1", "right")] * 2)
    assert (learner.answers.count(), xp(learner)) == (1, 5)


def test_one_rescue_sent_twice_restores_one_life(learner):
    fail(learner, LAB, 5)
    question = QUIZ.page("en").questions[0]
    at_once(*[partial(answer_review, learner, QUIZ, question, ["right"], turn=0, language="en", now=NOON)] * 2)
    assert (lives_of(learner, NOON).count, learner.answers.count()) == (1, 1)


def test_two_devices_saving_at_once_both_keep_their_text(learner):
    at_once(*(partial(save_draft, learner, "lab", text, base_version=0, now=NOON) for text in ("phone", "laptop")))
    draft = current_draft(learner, "lab")
    assert {draft.source, draft.rivals[0].source} == {"phone", "laptop"}


def test_one_merge_sent_twice_counts_once(guest, learner):
    submit(guest, LAB, "pass")
    at_once(*[partial(merge_progress, guest, learner)] * 2)
    assert (xp(learner), learner.attempts.count()) == (30, 1)
