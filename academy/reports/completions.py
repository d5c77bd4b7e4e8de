"""The day on which a learner completed a lesson, by their own calendar. Every report dates a completion here.

It is the day of the XP for finishing a lesson that had no exercise, and otherwise the day of the first pass. A regrade
can make an earlier Check the first pass, while the XP that a later one paid keeps its day.
"""

from collections import Counter
from datetime import UTC, date
from typing import Any

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, TruncDate

from academy.progress.models import Attempt, XpAward
from academy.reports.scope import Period, Scope


def completion_day() -> Coalesce:
    """An annotation for a queryset of Completions."""
    return Coalesce(_day_among(_finishes()), _day_among(_first_passes()), TruncDate("created_at", tzinfo=UTC))


def completions_by_day(scope: Scope, period: Period) -> Counter[date]:
    counts: Counter[date] = Counter()
    for rows in (_finishes(), _first_passes()):
        counts.update(dict(scope.work(rows.filter(day__range=period)).values_list("day").annotate(count=Count("*"))))
    # A lesson that gained an exercise was completed before that was passed.
    finished = scope.work(_finishes()).annotate(passed_on=_day_among(_first_passes()))
    counts.subtract(finished.filter(passed_on__range=period).values_list("passed_on", flat=True))
    return counts


def _finishes() -> QuerySet[Any]:
    return XpAward.objects.filter(reason=XpAward.Reason.LESSON)


def _first_passes() -> QuerySet[Any]:
    return Attempt.objects.filter(passed=True, practice=False)


def _day_among(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.filter(user=OuterRef("user"), lesson_id=OuterRef("lesson_id")).values("day")[:1])
