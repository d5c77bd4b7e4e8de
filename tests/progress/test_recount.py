"""Release 1.0.0 offered `academy recount` and `summarised`, which other people's scripts may still use."""

import pytest
from django.core.management import call_command
from django.utils import timezone

from academy.progress.summaries.keeping import summarised


@pytest.mark.parametrize("flags", [[], ["--resume"]])
def test_recount_succeeds_and_touches_nothing(db, flags, capsys, django_assert_num_queries):
    with django_assert_num_queries(0):
        call_command("recount", *flags)
    assert "There is nobody to count" in capsys.readouterr().out


def test_writes_inside_summarised_are_kept_together_or_not_at_all(learner, guest):
    def complete(lesson_id, *, fail):
        with summarised(learner, guest, lesson_id=lesson_id):
            learner.completions.create(lesson_id=lesson_id, created_at=timezone.now())
            if fail:
                raise KeyError

    complete("kept", fail=False)
    with pytest.raises(KeyError):
        complete("undone", fail=True)
    assert [each.lesson_id for each in learner.completions.all()] == ["kept"]
