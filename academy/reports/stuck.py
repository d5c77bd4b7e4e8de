"""Stuck now: who keeps failing an exercise."""

from datetime import timedelta
from operator import attrgetter
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Subquery, Window
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _

from academy.progress.models import Attempt, Completion
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.filters import CourseFilter, filtered_report
from academy.reports.scope import Scope
from academy.reports.tables import Column, Table, number

# Failed Checks that make a learner one who struggled or, if they are recent, one who is stuck.
FAILURES = 3
WINDOW = timedelta(days=7)

_NAMED = 5
_PER_PAGE = 50


@filtered_report(CourseFilter)
def stuck(request: HttpRequest, form: CourseFilter) -> HttpResponseBase:
    scope = form.scope()
    table = Table("stuck", _("Stuck now"), _columns(scope), stuck_now(scope), _PER_PAGE)
    return page_or_export(request, "reports/stuck.html", {"form": form, "scope": scope}, table)


def stuck_now(scope: Scope) -> QuerySet[Attempt]:
    """The latest attempt of each learner at each lesson where they are stuck, with `failures`, most first."""
    failed = Attempt.objects.filter(passed=False, created_at__gte=scope.now - WINDOW)
    groups = scope.theirs(failed).values("user", "lesson_id").annotate(count=Count("pk"))
    latest = groups.filter(count__gte=FAILURES).annotate(latest=Max("pk")).values("latest")
    same = {"user": OuterRef("user"), "lesson_id": OuterRef("lesson_id")}
    failures = failed.filter(**same).values("lesson_id").annotate(count=Count("pk")).values("count")
    return (
        Attempt.objects.filter(pk__in=latest, lesson_id__in=scope.lesson_ids)
        .exclude(Exists(Completion.objects.filter(**same)))
        .annotate(failures=Subquery(failures))
        .select_related("user")
        .order_by("-failures", "-created_at", "-pk")
    )


def stuck_summary(scope: Scope) -> dict[str, Any]:
    """The top of the list, for the pages that lead to it."""
    attempts = list(stuck_now(scope).annotate(total=Window(Count("pk")))[:_NAMED])
    return {
        "total": attempts[0].total if attempts else 0,
        "rows": [(attempt, cells.lesson_title(scope.library, attempt.lesson_id)) for attempt in attempts],
    }


def _columns(scope: Scope) -> list[Column[Attempt]]:
    def failing(attempt: Attempt) -> str:
        return cells.failing(scope.library.listed(attempt.lesson_id), attempt.signature)

    return [
        *cells.learner_columns(attrgetter("user")),
        cells.lesson_column(scope.library, attrgetter("lesson_id"), scope.cohort),
        number(_("Failed checks"), attrgetter("failures")),
        Column(
            _("Latest check fails"),
            failing,
            lambda attempt: cells.link(reverse("report_attempt", args=[attempt.pk]), failing(attempt)),
        ),
        Column(_("Latest check"), attrgetter("created_at")),
    ]
