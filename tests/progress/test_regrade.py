from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from academy.progress.export import export_progress
from academy.progress.hints import reveal_solution
from academy.progress.lives import lives_of
from academy.progress.regrade import Grant, apply_regrade, preview_regrade
from academy.progress.standing import completed_lesson_ids, standing_of
from tests.progress.support import LAB, NOON, QUIZ, answer, at, changed, fail, submit, verdict_for, xp

MENDED = changed(LAB)
LATER = at(days=30)


def mend(grader, **fates):
    """From now on, code that starts with one of these words has another fate."""
    grader.judge = lambda source: verdict_for(fates.get(source.partition(" ")[0], source))
    grader.sources.clear()


def test_a_preview_shows_what_applying_grants_and_changes_nothing(learner, grader):
    submit(learner, LAB, "wronged")
    fail(learner, LAB, now=at(minutes=1))
    before = export_progress(learner)
    mend(grader, wronged="pass")

    preview = preview_regrade(MENDED, now=LATER)
    assert preview.grants == (Grant(learner, passes=1, newly_passed=True, xp=30, streak_days=1, lives=2),)
    assert export_progress(learner) == before

    assert apply_regrade(MENDED, now=LATER).grants == preview.grants
    assert (completed_lesson_ids(learner), xp(learner), lives_of(learner, at(minutes=2)).count) == ({"lab"}, 30, 5)
    assert len(grader.sources) == 2


def test_applying_again_grants_nothing_even_after_another_change(learner, grader):
    submit(learner, LAB, "wronged")
    mend(grader, wronged="pass")
    apply_regrade(MENDED, now=LATER)
    after = export_progress(learner)
    assert apply_regrade(MENDED, now=LATER).grants == apply_regrade(changed(MENDED), now=LATER).grants == ()
    assert export_progress(learner) == after


def test_a_granted_pass_mends_the_streak_and_shows_its_new_verdict(learner, grader):
    answer(learner, QUIZ, "q1", "right", at(days=-1))
    submit(learner, LAB, "wronged")
    answer(learner, QUIZ, "q2", "right", at(days=1))
    mend(grader, wronged="pass")
    apply_regrade(MENDED, now=LATER)
    attempt = learner.attempts.get()
    assert standing_of(learner, at(days=1)).streak.length == 3
    assert (attempt.verdict.passed, attempt.detail.original_verdict["status"]) == (True, "failed")


def test_no_pass_is_taken_away(learner, grader):
    submit(learner, LAB, "pass")
    before = export_progress(learner)
    mend(grader, **{"pass": "fail"})
    assert apply_regrade(MENDED, now=LATER).passes_kept == 1
    assert export_progress(learner) == before


def test_a_learner_who_passed_later_gets_only_what_they_missed(learner, grader):
    submit(learner, LAB, "wronged")
    fail(learner, LAB, 2, at(minutes=1))
    reveal_solution(learner, LAB, now=at(minutes=2))
    submit(learner, LAB, "pass", at(minutes=3))
    mend(grader, wronged="pass")
    assert apply_regrade(MENDED, now=LATER).grants == (Grant(learner, 1, False, xp=20, streak_days=0, lives=3),)
    assert learner.completions.get().created_at == NOON


def test_a_fair_failure_before_the_pass_keeps_its_cost(learner, grader):
    fail(learner, LAB)
    submit(learner, LAB, "wronged", at(minutes=1))
    mend(grader, wronged="pass")
    regrade = apply_regrade(MENDED, now=LATER)
    assert (regrade.xp, regrade.lives) == (20, 1)


def test_a_missed_stretch_bonus_is_granted(learner, grader):
    submit(learner, LAB, "pass")
    mend(grader, **{"pass": "stretch"})
    regrade = apply_regrade(MENDED, now=LATER)
    assert (regrade.passes, regrade.xp) == (0, 10)


def test_identical_sources_are_graded_once_and_current_attempts_not_at_all(learner, guest, grader):
    for user in (learner, guest):
        submit(user, LAB, "wronged")
    fail(guest, MENDED)
    mend(grader, wronged="pass")
    assert apply_regrade(MENDED, now=LATER).passes == 2
    assert grader.sources == ["wronged"]


def test_grading_goes_in_batches_and_a_learner_waits_for_all_of_theirs(learner, grader):
    for number in range(3):
        submit(learner, LAB, f"wronged {number}")
    mend(grader, wronged="pass")
    batches = [apply_regrade(MENDED, now=LATER, limit=2) for _ in range(2)]
    assert [(batch.pending, batch.passes) for batch in batches] == [(1, 0), (0, 3)]


@pytest.fixture
def regrade(monkeypatch, capsys):
    library = SimpleNamespace(lessons=(QUIZ, MENDED))
    monkeypatch.setattr("academy.progress.management.commands.regrade.current_library", lambda: library)

    def run(*arguments):
        call_command("regrade", *arguments)
        return capsys.readouterr().out

    return run


def test_the_command_grants_only_with_apply(learner, grader, regrade):
    assert "No attempt" in regrade()
    submit(learner, LAB, "wronged")
    mend(grader, wronged="pass")
    assert "Would grant learner@example.com: passes 1, XP 30, streak days 1, lives 1" in regrade()
    assert xp(learner) == 0
    assert "Granted learner@example.com" in regrade("lab", "--apply")
    assert "Nothing to grant" in regrade("--apply")
    assert xp(learner) == 30


def test_the_command_reports_an_outage_and_can_be_run_again(learner, grader, regrade):
    submit(learner, LAB, "wronged")
    mend(grader, wronged="outage")
    with pytest.raises(CommandError, match="lab: The outage"):
        regrade("--apply")
    mend(grader, wronged="pass")
    assert "Granted" in regrade("--apply")


def test_the_command_lists_the_choices_for_an_unknown_lesson(db, regrade):
    with pytest.raises(CommandError, match="Those that do: lab"):
        regrade("quiz")


def test_after_a_fix_to_the_grader_all_takes_in_an_unchanged_exercise(learner, grader, regrade, monkeypatch):
    submit(learner, MENDED, "wronged")
    assert "Nothing to grant" in regrade("--all")
    mend(grader, wronged="pass")
    monkeypatch.setattr("academy.progress.grader._own_code", lambda: b"mended")
    assert "--all" in regrade("--apply")
    assert "Would grant" in regrade("--all")
    assert "Granted" in regrade("--all", "--apply")
    assert (xp(learner), grader.sources) == (30, ["wronged"])
