"""The day on which a learner completed a lesson, by their own calendar. Every report dates a completion here.

It is the day of the XP for finishing a lesson that had no exercise, and otherwise the day of the first pass. A regrade
can make an earlier Check the first pass, while the XP that a later one paid keeps its day.
"""

from collections import Counter
from datetime import UTC, date

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce, TruncDate

from academy.progress.models import Attempt, XpAward
from academy.reports.scope import Period, Scope


def completion_day() -> Coalesce:
    """An annotation for a queryset of Completions."""
    days = (Subquery(_same_lesson(rows).values("day")[:1]) for rows in (_finishes(), _first_passes()))
    return Coalesce(*days, TruncDate("created_at", tzinfo=UTC))


def completions_by_day(scope: Scope, period: Period) -> Counter[date]:
    # A lesson that gained an exercise is completed once. The first test spares most passes the second.
    finished_before = Q(Q(lesson_id__in=_finishes().values("lesson_id")), Exists(_same_lesson(_finishes())))
    counts: Counter[date] = Counter()
    for rows in (_finishes(), _first_passes().exclude(finished_before)):
        counts.update(dict(scope.work(rows.filter(day__range=period)).values_list("day").annotate(Count("pk"))))
    return counts


def _finishes() -> QuerySet[XpAward]:
    return XpAward.objects.filter(reason=XpAward.Reason.LESSON)


def _first_passes() -> QuerySet[Attempt]:
    return Attempt.objects.filter(passed=True, practice=False)


def _same_lesson(rows: QuerySet[XpAward] | QuerySet[Attempt]) -> QuerySet[XpAward] | QuerySet[Attempt]:
    return rows.filter(user=OuterRef("user"), lesson_id=OuterRef("lesson_id"))
