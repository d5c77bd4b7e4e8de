import pytest
from django.contrib.auth.models import AnonymousUser

from academy.accounts.models import Cohort
from academy.progress.answers import latest_answers
from academy.progress.attempts import attempts_at, has_passed
from academy.progress.drafts import current_draft, save_draft
from academy.progress.hints import hints_taken, may_see_solution, reveal_solution, solution_revealed, take_hint
from academy.progress.snapshot import Snapshot, snapshot_of
from academy.progress.standing import completed_lesson_ids, standing_of
from tests.progress.support import EXERCISE, LAB, NOON, QUIZ, answer, at, fail, submit


def test_an_anonymous_reader_costs_no_query(db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert snapshot_of(AnonymousUser(), LAB, NOON) == Snapshot()


@pytest.mark.parametrize("lesson", [EXERCISE, LAB, QUIZ], ids=lambda lesson: lesson.id)
def test_one_query_agrees_with_the_functions_it_stands_in_for(guest, learner, lesson, django_assert_num_queries):
    now = at(microseconds=120)
    submit(learner, LAB, "stretch from someone else")
    answer(guest, EXERCISE, "q1", "wrong", at(days=-2))
    answer(guest, EXERCISE, "q1", "right", at(days=-1))
    take_hint(guest, EXERCISE, now=now)
    fail(guest, EXERCISE, 3)
    reveal_solution(guest, EXERCISE, now=now)
    fail(guest, LAB, 2, now)
    submit(guest, LAB, "pass", now)
    for text in ("100% 'one'", "two ñ"):
        save_draft(guest, "exercise", text, base_version=0, now=now)

    with django_assert_num_queries(1):
        snapshot = snapshot_of(guest, lesson, now)

    assert snapshot == Snapshot(
        standing=standing_of(guest, now),
        completed=completed_lesson_ids(guest),
        answers=latest_answers(guest, lesson),
        draft=current_draft(guest, lesson.id),
        attempts=attempts_at(guest, lesson.id).count(),
        passed=has_passed(guest, lesson.id),
        hints_taken=hints_taken(guest, lesson),
        solution_revealed=solution_revealed(guest, lesson),
        may_see_solution=may_see_solution(guest, lesson),
    )
    assert snapshot_of(guest, None, now) == Snapshot(snapshot.standing, frozenset({"lab"}))
    assert (snapshot.standing.xp, snapshot.standing.streak.length, snapshot.standing.lives.count) == (22, 2, 3)


@pytest.mark.parametrize(("on_site", "in_cohort"), [(True, True), (True, False), (False, True)])
def test_it_knows_whether_lives_apply(learner, settings, on_site, in_cohort, django_assert_num_queries):
    settings.LIVES_ENABLED = on_site
    for switch in (True, in_cohort):
        Cohort.objects.create(name="Class", lives_enabled=switch).enrolments.create(user=learner)
    with django_assert_num_queries(1):
        standing = snapshot_of(learner, LAB, NOON).standing
    assert standing == standing_of(learner, NOON)
    assert standing.lives.enabled is (on_site and in_cohort)
