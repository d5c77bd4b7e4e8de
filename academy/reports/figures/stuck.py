"""Who keeps failing an exercise."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery, Window

from academy.progress.models import Attempt, LatestWork
from academy.reports.scope import Scope

WINDOW = timedelta(days=7)

_NAMING = ("display_name", "email", "is_simulated", "is_superuser", "is_staff", "is_author", "is_instructor")


class MostStuck(NamedTuple):
    attempts: Sequence[Attempt]
    total: int


def stuck_now(scope: Scope) -> QuerySet[Attempt]:
    """The latest attempt of each learner at each lesson where they are stuck, with `failures`, most first."""
    since = scope.now - WINDOW
    failing = scope.theirs(LatestWork.objects.filter(lesson_id__in=scope.lesson_ids, failing_since__gte=since))
    failed = Attempt.objects.filter(
        user=OuterRef("user"), lesson_id=OuterRef("lesson_id"), passed=False, created_at__gte=since
    )
    return (
        Attempt.objects.filter(pk__in=failing.values("latest_failure_id"))
        .annotate(failures=Subquery(failed.values("lesson_id").annotate(count=Count("pk")).values("count")))
        .select_related("user")
        .only("lesson_id", "created_at", "signature", "user", *(f"user__{column}" for column in _NAMING))
        .order_by("-failures", "-created_at", "-pk")
    )


def most_stuck(scope: Scope, limit: int) -> MostStuck:
    attempts = list(stuck_now(scope).annotate(total=Window(Count("pk")))[:limit])
    return MostStuck(attempts, attempts[0].total if attempts else 0)
