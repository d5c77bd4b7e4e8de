import pytest

from academy.accounts.models import Cohort, Enrolment
from academy.progress.drafts import current_draft
from academy.progress.hints import take_hint
from academy.progress.lives import NoLivesError, lives_of
from tests.progress.support import EXERCISE, LAB, NOON, at, fail, submit


def test_only_a_lab_costs_a_life(learner):
    assert fail(learner, EXERCISE).lives.count == 5
    outcome = fail(learner, LAB)
    assert (outcome.lives.count, outcome.life_lost) == (4, True)


@pytest.mark.parametrize(
    ("minutes", "count", "wait"), [(0, 0, 30), (29.5, 0, 1), (30, 1, 30), (100, 3, 20), (150, 5, 0), (9999, 5, 0)]
)
def test_a_life_comes_back_every_half_hour(learner, minutes, count, wait):
    fail(learner, LAB, 5)
    lives = lives_of(learner, at(minutes=minutes))
    assert (lives.count, lives.wait_minutes) == (count, wait)


def test_losing_a_life_does_not_restart_the_wait_and_idle_time_is_not_banked(learner):
    fail(learner, LAB)
    assert fail(learner, LAB, now=at(minutes=20)).lives.next_at == at(minutes=30)
    assert fail(learner, LAB, now=at(days=9)).lives.count == 4


def test_at_zero_a_lab_is_not_graded_and_the_code_is_kept(learner, grader):
    fail(learner, LAB, 5)
    with pytest.raises(NoLivesError) as refusal:
        submit(learner, LAB, "pass", at(minutes=10))
    assert refusal.value.lives.wait_minutes == 20
    assert current_draft(learner, "lab").source == "pass"
    assert "pass" not in grader.sources


def test_at_zero_other_exercises_and_hints_stay_open(learner):
    fail(learner, LAB, 5)
    assert take_hint(learner, EXERCISE, now=NOON) == 1
    assert submit(learner, EXERCISE, "pass").xp == 30


def test_a_replay_of_the_last_failure_still_gets_its_verdict(learner):
    fail(learner, LAB, 4)
    last = submit(learner, LAB, "fail last", key="k")
    assert submit(learner, LAB, "fail last", at(minutes=1), key="k").attempt == last.attempt


def test_practice_on_a_passed_lab_is_free(learner):
    submit(learner, LAB, "pass")
    assert fail(learner, LAB, 6).lives.count == 5


def test_an_operator_can_turn_lives_off(learner, settings):
    settings.LIVES_ENABLED = False
    assert not fail(learner, LAB, 6).lives.enabled
    settings.LIVES_ENABLED = True
    assert lives_of(learner, NOON).count == 5


def test_a_cohort_can_turn_lives_off(learner):
    fail(learner, LAB, 5)
    Enrolment.objects.create(user=learner, cohort=Cohort.objects.create(name="Class", lives_enabled=False))
    assert not fail(learner, LAB).life_lost
