import pytest

from academy.progress.hints import SolutionLockedError, hints_taken, may_see_solution, reveal_solution, take_hint
from tests.progress.support import EXERCISE, NOON, fail, submit


def test_hints_open_in_order_until_none_is_left(learner):
    assert [take_hint(learner, EXERCISE, now=NOON) for _ in range(3)] == [1, 2, 2]


def test_a_double_click_opens_one_hint(learner):
    for _ in range(2):
        take_hint(learner, EXERCISE, now=NOON, number=1)
    assert hints_taken(learner, EXERCISE) == 1


@pytest.mark.parametrize(
    ("failures", "hints", "allowed"), [(0, 0, False), (0, 2, False), (2, 1, False), (1, 2, True), (3, 0, True)]
)
def test_the_solution_opens_after_an_honest_try(learner, failures, hints, allowed):
    for _ in range(failures):
        fail(learner, EXERCISE)
    for _ in range(hints):
        take_hint(learner, EXERCISE, now=NOON)
    assert may_see_solution(learner, EXERCISE) is allowed


def test_a_locked_solution_is_refused(learner):
    with pytest.raises(SolutionLockedError):
        reveal_solution(learner, EXERCISE, now=NOON)


def test_hints_and_a_look_after_passing_are_free(learner):
    take_hint(learner, EXERCISE, now=NOON)
    assert submit(learner, EXERCISE, "pass").xp == 30
    assert reveal_solution(learner, EXERCISE, now=NOON) == EXERCISE.exercise.solution
    assert not learner.reveals.exists()
