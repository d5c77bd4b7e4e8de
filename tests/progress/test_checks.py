from dataclasses import replace

import pytest
from django.db import IntegrityError, connection, transaction

from academy.accounts.models import User
from academy.progress.attempts import failing_scenario_ids, latest_attempt
from academy.progress.drafts import MAX_DRAFT_CHARACTERS, current_draft, save_draft
from academy.progress.hints import reveal_solution
from academy.progress.lives import lives_of
from academy.progress.models import Attempt, XpAward
from academy.progress.standing import completed_lesson_ids
from academy.progress.storage import LearnerGoneError
from tests.progress.support import EXERCISE, LAB, NOON, at, changed, fail, submit, verdict_for, xp


def test_a_first_try_pays_most_and_completes_the_lesson(learner):
    outcome = submit(learner, EXERCISE, "pass")
    assert (outcome.xp, outcome.first_pass) == (30, True)
    assert completed_lesson_ids(learner) == {"exercise"}


def test_a_later_pass_pays_less(learner):
    fail(learner, EXERCISE)
    assert not completed_lesson_ids(learner)
    assert submit(learner, EXERCISE, "pass").xp == 20


def test_a_pass_after_the_solution_pays_least(learner):
    fail(learner, EXERCISE, 3)
    reveal_solution(learner, EXERCISE, now=NOON)
    assert submit(learner, EXERCISE, "pass").xp == 10


def test_passing_again_pays_nothing(learner):
    submit(learner, EXERCISE, "pass")
    again = submit(learner, EXERCISE, "pass again", at(hours=1))
    assert (again.xp, again.first_pass, again.attempt.practice, xp(learner)) == (0, False, True, 30)


def test_the_stretch_bonus_pays_once_even_on_a_later_attempt(learner):
    assert [submit(learner, LAB, source).xp for source in ("pass", "stretch", "stretch again")] == [30, 10, 0]


@pytest.mark.parametrize("source", ["syntax", "outage"])
def test_what_does_not_count_keeps_the_code_the_lives_and_the_first_try(learner, source):
    outcome = submit(learner, LAB, source)
    assert (outcome.lives.count, outcome.life_lost) == (5, False)
    assert current_draft(learner, "lab").source == source
    assert submit(learner, LAB, "pass").xp == 30


def test_a_request_that_met_an_outage_can_be_sent_again(learner, grader):
    grader.judge = lambda source: verdict_for("outage")
    assert submit(learner, LAB, "pass", key="k").attempt is None
    grader.judge = verdict_for
    assert submit(learner, LAB, "pass", key="k").xp == 30


def test_a_crash_while_grading_keeps_the_code_and_costs_nothing(learner, grader):
    grader.judge = lambda source: 1 / 0
    with pytest.raises(ZeroDivisionError):
        submit(learner, LAB, "my work")
    assert current_draft(learner, "lab").source == "my work"
    assert (learner.attempts.count(), lives_of(learner, NOON).count) == (0, 5)


def test_a_replay_is_not_graded_or_charged_again_and_leaves_newer_typing_alone(learner, grader):
    first = submit(learner, LAB, "fail", key="k")
    save_draft(learner, "lab", "newer", base_version=first.draft.version, now=at(minutes=1))
    replay = submit(learner, LAB, "fail", at(minutes=2), key="k")
    assert (replay.attempt, replay.verdict, replay.lives.count) == (first.attempt, first.verdict, 4)
    assert grader.sources == ["fail"]
    assert current_draft(learner, "lab").source == "newer"


def test_an_old_key_with_new_code_is_a_new_attempt(learner):
    submit(learner, LAB, "fail", key="k")
    assert submit(learner, LAB, "pass", key="k").verdict.passed


def test_the_same_code_sent_again_later_is_another_attempt(learner):
    submit(learner, LAB, "fail")
    assert submit(learner, LAB, "fail", at(seconds=5)).attempt.ordinal == 2


def test_attempts_keep_their_code_verdict_and_place(learner):
    for minute, source in enumerate(["syntax", "fail", "pass", "fail later"]):
        submit(learner, EXERCISE, source, at(minutes=minute))
    attempts = learner.attempts.order_by("pk")
    assert [(each.source, each.ordinal, each.practice) for each in attempts] == [
        ("syntax", None, False),
        ("fail", 1, False),
        ("pass", 2, False),
        ("fail later", 3, True),
    ]
    assert latest_attempt(learner, "exercise").verdict == verdict_for("fail later")
    assert [failing_scenario_ids(each.signature) for each in attempts] == [[], ["main"], [], ["main"]]


def test_text_that_databases_refuse_is_stored_with_replacements(learner):
    attempt = submit(learner, LAB, "fail \x00 \ud800 ñ", key="\x00\udfff").attempt
    stored = Attempt.objects.get(pk=attempt.pk)
    assert stored.source == stored.verdict.scenarios[0].output == "fail \ufffd \ufffd ñ"


def test_an_enormous_text_is_not_stored(learner):
    save_draft(learner, "lab", "mine", base_version=0, now=NOON)
    outcome = submit(learner, LAB, "syntax " + "x" * MAX_DRAFT_CHARACTERS)
    assert (outcome.attempt, outcome.draft.source) == (None, "mine")


def test_progress_survives_a_rename_a_move_and_a_changed_exercise(learner):
    submit(learner, EXERCISE, "pass")
    moved = replace(changed(EXERCISE), slug="other", course_id="elsewhere", position=7)
    fail(learner, moved)
    assert submit(learner, moved, "pass", at(days=1)).xp == 0
    assert (completed_lesson_ids(learner), xp(learner)) == ({"exercise"}, 30)


def test_the_database_itself_refuses_a_second_payment(learner):
    submit(learner, EXERCISE, "pass")
    award = XpAward.objects.first()
    award.pk = None
    with pytest.raises(IntegrityError), transaction.atomic():
        award.save()


def test_a_learner_deleted_during_the_run_is_refused_cleanly(learner, grader):
    def judge(source):
        User.objects.filter(pk=learner.pk).delete()
        return verdict_for(source)

    grader.judge = judge
    with pytest.raises(LearnerGoneError):
        submit(learner, LAB, "pass")


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_during_the_run(learner, grader):
    grader.judge = lambda source: verdict_for("fail" if connection.in_atomic_block else "pass")
    assert submit(learner, LAB, "code").verdict.passed
