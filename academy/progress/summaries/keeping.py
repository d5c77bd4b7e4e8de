"""Keeping the summaries in step with the work, in the transaction that changes it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from academy.accounts.models import User
from academy.progress.models import LatestStreak, LatestWork
from academy.progress.storage import LearnerGoneError, locked
from academy.progress.summaries.reading import StreakEnd, Summary, Work, summary_of
from academy.progress.summaries.sets import change_sets


@contextmanager
def summarised(*users: User, lesson_id: str | None = None) -> Iterator[None]:
    """As `locked`, for an action that changes what reports count. With `lesson_id`, it changes no other lesson."""
    ids = [user.pk for user in users]
    with locked(*users):
        before = summary_of(ids, lesson_id)
        yield
        store_change(before, summary_of(ids, lesson_id))


def withdraw_learner(instance: User, **_details: Any) -> None:
    """Receives `pre_delete`, because Django's admin deletes users too, and a cascade cannot reach inside a set."""
    with suppress(LearnerGoneError), locked(instance):
        change_sets(added=(), removed=summary_of([instance.pk]).facts)


def store_change(before: Summary, after: Summary) -> None:
    for user, lesson_id in before.work.keys() - after.work.keys():
        LatestWork.objects.filter(user=user, lesson_id=lesson_id).delete()
    LatestWork.objects.bulk_create(
        (
            LatestWork(user_id=user, lesson_id=lesson_id, **work._asdict())
            for (user, lesson_id), work in after.work.items() - before.work.items()
        ),
        update_conflicts=True,
        unique_fields=["user", "lesson_id"],
        update_fields=Work._fields,
    )
    for user in before.streaks.keys() - after.streaks.keys():
        LatestStreak.objects.filter(user=user).delete()
    LatestStreak.objects.bulk_create(
        (LatestStreak(user_id=user, **end._asdict()) for user, end in after.streaks.items() - before.streaks.items()),
        update_conflicts=True,
        unique_fields=["user"],
        update_fields=StreakEnd._fields,
    )
    # Last, since every other learner's action waits from here until this one commits.
    change_sets(added=after.facts - before.facts, removed=before.facts - after.facts)
