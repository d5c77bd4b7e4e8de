from functools import partial
from itertools import zip_longest

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from academy.reports import cells
from academy.reports.charts import column_chart
from academy.reports.exports import page_or_export
from academy.reports.figures.activity import Day, activity_in, guests_in, streak_bands
from academy.reports.figures.health import suspects_in
from academy.reports.filters import OverviewFilter
from academy.reports.pages.filtering import filtered_report
from academy.reports.pages.lessons import findings_of
from academy.reports.pages.stuck import stuck_summary
from academy.reports.tables import Column, Table, number

_LESSONS_NAMED = 4
_DAYS_PER_PAGE = 31


@filtered_report(OverviewFilter)
def overview(request: HttpRequest, form: OverviewFilter) -> HttpResponseBase:
    scope = form.scope()
    activity, bands = activity_in(scope, form.period), streak_bands(scope)
    streaks = _labelled(bands)
    by_day = partial(column_chart, label=partial(cells.written, year=False))
    active = [(day.day, day.active) for day in activity.days]
    completions = [(day.day, day.completions) for day in activity.days]
    suspects = suspects_in(scope)
    context = {
        "form": form,
        "scope": scope,
        "activity": activity,
        "on_a_streak": sum(bands.values()),
        "guests": guests_in(scope, form.period),
        "stuck": stuck_summary(scope),
        "suspects": [findings_of(scope, health) for health in suspects[:_LESSONS_NAMED]],
        "suspect_count": len(suspects),
        "active_chart": by_day(_("Active learners by day"), active),
        "completions_chart": by_day(_("Lessons completed by day"), completions, series=3),
        "streaks_chart": column_chart(_("Learners by days of streak"), streaks, series=2),
    }
    return page_or_export(request, "reports/overview.html", context, _days(activity.days), _streaks(streaks))


def _labelled(bands: dict[int, int]) -> list[tuple[str, int]]:
    def label(first: int, following: int | None) -> str:
        if following is None:
            return f"{first}+"
        # Excel would make a date of "2-3", but leaves a dash alone.
        return str(first) if following == first + 1 else f"{first}–{following - 1}"

    return [(label(first, following), bands[first]) for first, following in zip_longest(bands, list(bands)[1:])]


def _days(days: list[Day]) -> Table[Day]:
    columns: list[Column[Day]] = [
        Column(_("Day"), lambda day: day.day),
        number(_("Active learners"), lambda day: day.active),
        number(_("Lessons completed"), lambda day: day.completions),
    ]
    return Table("activity", _("Activity by day"), columns, days, _DAYS_PER_PAGE)


def _streaks(bands: list[tuple[str, int]]) -> Table[tuple[str, int]]:
    columns: list[Column[tuple[str, int]]] = [
        Column(_("Days of streak"), lambda band: band[0]),
        number(_("Learners"), lambda band: band[1]),
    ]
    return Table("streaks", _("Learners by days of streak"), columns, bands)
