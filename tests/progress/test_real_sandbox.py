from django.core.management import call_command

from academy.content.library import current_library
from academy.progress.checks import check_attempt
from academy.progress.lives import lives_of
from academy.progress.standing import completed_lesson_ids
from tests.progress.support import NOON, submit, xp


def test_a_faulty_exercise_takes_a_life_and_regrading_makes_it_good(learner, pool, lessons_dir):
    support = lessons_dir / "basics/03-withdraw/support/bank.py"
    sound = support.read_text()
    support.write_text(sound + "\n\ndef _fault():\n    raise ValueError\n")
    lab = current_library().lesson("withdraw")
    # It works only once the support file has lost its fault.
    source = lab.exercise.solution.replace(
        "    if amount <= 0", "    getattr(bank, '_fault', int)()\n    if amount <= 0"
    )

    assert not submit(learner, lab, "def broken(:").life_lost
    assert submit(learner, lab, source).life_lost

    support.write_text(sound)
    current_library().refresh()
    call_command("regrade", "withdraw", "--apply")
    assert (completed_lesson_ids(learner), xp(learner) >= 30, lives_of(learner, NOON).count) == ({"withdraw"}, True, 5)


def test_an_exercise_that_cannot_be_loaded_is_our_fault(learner, pool, lessons_dir):
    (lessons_dir / "basics/03-withdraw/scenarios.toml").write_text("[[scenario")
    outcome = check_attempt(learner, current_library().lesson("withdraw"), "mine", language="en", key="k", now=NOON)
    assert (outcome.verdict.status, outcome.lives.count, outcome.draft.source) == ("unavailable", 5, "mine")
