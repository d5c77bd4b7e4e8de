"""Who keeps failing an exercise."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery, Window

from academy.progress.models import Attempt, Completion
from academy.reports.scope import Scope

FAILURES = 3
WINDOW = timedelta(days=7)


class MostStuck(NamedTuple):
    attempts: Sequence[Attempt]
    total: int


def stuck_now(scope: Scope) -> QuerySet[Attempt]:
    """The latest attempt of each learner at each lesson where they are stuck, with `failures`, most first."""
    since = scope.now - WINDOW
    same = {"user": OuterRef("user"), "lesson_id": OuterRef("lesson_id")}
    failed = Attempt.objects.filter(passed=False, created_at__gte=since)
    # The days say nothing new, but let the database read one short stretch of an index.
    days = (since.date() - timedelta(days=2), scope.now.date() + timedelta(days=2))
    recent = scope.work(failed.filter(day__range=days), scope.lesson_ids, dated=True)
    groups = recent.values("user", "lesson_id").annotate(count=Count("pk"))
    latest = groups.filter(count__gte=FAILURES).annotate(latest=Max("pk")).values("latest")
    count = failed.filter(**same).values("lesson_id").annotate(count=Count("pk")).values("count")
    return (
        Attempt.objects.filter(pk__in=latest)
        .exclude(Exists(Completion.objects.filter(**same)))
        .annotate(failures=Subquery(count))
        .select_related("user")
        .defer("user__password")
        .order_by("-failures", "-created_at", "-pk")
    )


def most_stuck(scope: Scope, limit: int) -> MostStuck:
    attempts = list(stuck_now(scope).annotate(total=Window(Count("pk")))[:limit])
    return MostStuck(attempts, attempts[0].total if attempts else 0)
