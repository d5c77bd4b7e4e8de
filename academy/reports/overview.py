"""The overview: activity over a period, streaks and guests, beside who is stuck and which lessons to fix."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import groupby, zip_longest
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.progress.models import ActivityDay, Answer, Attempt, Completion, XpAward
from academy.progress.streaks import MAX_FREEZES, ActiveDay, streak_date, streak_of
from academy.reports import cells
from academy.reports.charts import column_chart
from academy.reports.completions import completions_by_day
from academy.reports.exports import page_or_export
from academy.reports.filters import OverviewFilter, filtered_report
from academy.reports.lesson_health import findings_of, suspects_in
from academy.reports.scope import Period, Scope
from academy.reports.stuck import stuck_summary
from academy.reports.tables import Column, Table, number

# The shortest streak of each band.
STREAK_BANDS = (1, 2, 4, 7, 14, 30)
_LESSONS_NAMED = 4
_DAYS_PER_PAGE = 31


class Day(NamedTuple):
    day: date
    active: int
    completions: int


@dataclass(frozen=True)
class Activity:
    days: list[Day]
    active: int

    @property
    def completions(self) -> int:
        return sum(day.completions for day in self.days)


class Guests(NamedTuple):
    signed_up: int
    # Those who came in the period and have no account yet.
    remaining: int


@filtered_report(OverviewFilter)
def overview(request: HttpRequest, form: OverviewFilter) -> HttpResponseBase:
    scope = form.scope()
    activity, bands = activity_in(scope, form.period), streak_bands(scope)
    streaks = _labelled(bands)
    by_day = partial(column_chart, label=cells.day_and_month)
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


def activity_in(scope: Scope, period: Period) -> Activity:
    """A learner is active on a day with a Check or with XP."""
    checks = scope.work(Attempt.objects.filter(day__range=period))
    active = Counter(dict(checks.values_list("day").annotate(Count("user", distinct=True))))
    # Each day with XP has one ActivityDay, and those are far fewer than the lines of the ledger.
    same_day = Q(user=OuterRef("user"), day=OuterRef("day"))
    checked, earned = (Exists(scope.in_course(model.objects.filter(same_day))) for model in (Attempt, XpAward))
    only_earned = scope.theirs(ActivityDay.objects.filter(~checked, earned, day__range=period))
    visits = list(only_earned.values_list("day", "user"))
    active.update(day for day, _user in visits)
    learners = {*checks.values_list("user", flat=True).distinct(), *(user for _day, user in visits)}
    completions = completions_by_day(scope, period)
    return Activity([Day(day, active[day], completions[day]) for day in period.days], active=len(learners))


def streak_bands(scope: Scope) -> dict[int, int]:
    """How many learners have a streak in each of STREAK_BANDS now."""
    # Freezes bridge a few days, today is not over, and a learner's date may be a day behind UTC's.
    earliest = scope.now.date() - timedelta(days=MAX_FREEZES + 2)
    recent = _audience(scope).filter(pk__in=ActivityDay.objects.filter(day__gte=earliest).values("user"))
    rows = ActivityDay.objects.filter(user__in=recent.values("pk")).order_by("user", "day")
    columns = rows.values_list("user", "user__time_zone", "day", "time_zone", "goal_met", "created_at")
    bands = dict.fromkeys(STREAK_BANDS, 0)
    for (_user, zone), history in groupby(columns.iterator(), itemgetter(0, 1)):
        days = [ActiveDay(*row[2:]) for row in history]
        if length := streak_of(days, streak_date(scope.now, zone, days[-1])).length:
            bands[STREAK_BANDS[bisect(STREAK_BANDS, length) - 1]] += 1
    return bands


def guests_in(scope: Scope, period: Period) -> Guests:
    zone = scope.viewer.zone
    span = (datetime.combine(period.since, time.min, zone), datetime.combine(period.until, time.max, zone))
    signed_up, remaining = Q(was_guest=True, signed_up_at__range=span), Q(is_guest=True, created_at__range=span)
    found = _audience(scope).filter(signed_up | remaining)
    return Guests(**found.aggregate(signed_up=Count("pk", filter=signed_up), remaining=Count("pk", filter=remaining)))


def _audience(scope: Scope) -> QuerySet[User]:
    """For figures that belong to no lesson, a course narrows the learners to those who started it."""
    if scope.course is None:
        return scope.learners
    here = {"user": OuterRef("pk"), "lesson_id__in": scope.lesson_ids}
    return scope.learners.filter(
        Exists(Completion.objects.filter(**here))
        | Exists(Attempt.objects.filter(**here))
        | Exists(Answer.objects.filter(**here))
    )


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
