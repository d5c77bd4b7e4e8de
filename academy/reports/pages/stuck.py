from operator import attrgetter
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _

from academy.progress.models import Attempt
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.figures.stuck import most_stuck, stuck_now
from academy.reports.filters import CourseFilter
from academy.reports.pages.filtering import filtered_report
from academy.reports.scope import Scope
from academy.reports.tables import Column, Table, number

_NAMED = 5
_PER_PAGE = 50


@filtered_report(CourseFilter)
def stuck(request: HttpRequest, form: CourseFilter) -> HttpResponseBase:
    scope = form.scope()
    table = Table("stuck", _("Stuck now"), _columns(scope), stuck_now(scope), _PER_PAGE)
    return page_or_export(request, "reports/stuck.html", {"form": form, "scope": scope}, table)


def stuck_summary(scope: Scope) -> dict[str, Any]:
    """The top of the list, for the pages that lead to it."""
    attempts, total = most_stuck(scope, _NAMED)
    return {"total": total, "rows": [(each, cells.lesson_title(scope.library, each.lesson_id)) for each in attempts]}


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
