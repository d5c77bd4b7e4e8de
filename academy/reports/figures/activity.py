"""Activity over a period, streaks, and guests who signed up."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from typing import NamedTuple

from pyroaring import BitMap

from academy.accounts.models import User
from academy.progress.models import LatestStreak
from academy.progress.streaks import local_date
from academy.progress.summaries.days import count_by_day, daily_sets, on_any_day
from academy.progress.summaries.facts import WHOLE_SITE, Kind
from academy.reports.idsets import IdSet, ids_in
from academy.reports.scope import Scope

# The shortest streak of each band.
STREAK_BANDS = (1, 2, 4, 7, 14, 30)


class Period(NamedTuple):
    """Both days are included."""

    since: date
    until: date

    @property
    def days(self) -> list[date]:
        return list(map(date.fromordinal, range(self.since.toordinal(), self.until.toordinal() + 1)))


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


def activity_in(scope: Scope, period: Period) -> Activity:
    lesson_ids = scope.lesson_ids if scope.course else [WHOLE_SITE]
    spans: defaultdict[date, BitMap] = defaultdict(BitMap)
    for span, _detail, entries in daily_sets(Kind.ACTIVE_ON, lesson_ids, *period):
        spans[span] |= scope.entries_among(entries)
    active = {day: count for span, entries in spans.items() for day, count in count_by_day(span, entries)}
    completions: defaultdict[int, int] = defaultdict(int)
    for span, detail, entries in daily_sets(Kind.COMPLETED_ON, lesson_ids, *period):
        lessons_each = int(detail or 1)
        for day, count in count_by_day(span, scope.entries_among(entries)):
            completions[day] += count * lessons_each
    days = [Day(day, active.get(day.toordinal(), 0), completions[day.toordinal()]) for day in period.days]
    return Activity(days, active=len(on_any_day(BitMap().union(*spans.values()))))


def streak_bands(scope: Scope) -> dict[int, int]:
    """How many learners have a streak in each of STREAK_BANDS now."""
    today_in = cache(partial(local_date, scope.now))
    # A learner's date may be a day behind UTC's.
    rows = LatestStreak.objects.filter(lasts_until__gte=scope.now.date() - timedelta(days=1))
    groups = rows.values_list("length", "lasts_until", "time_zone", "user__time_zone").annotate(ids=IdSet("user"))
    bands = dict.fromkeys(STREAK_BANDS, 0)
    for length, until, zone_then, zone_now, users in groups:
        # As in `streak_date`, a change of zone never makes someone miss a day.
        if today_in(zone_now) <= until or today_in(zone_then) <= until:
            bands[STREAK_BANDS[bisect(STREAK_BANDS, length) - 1]] += _audience_among(scope, users)
    return bands


def guests_in(scope: Scope, period: Period) -> Guests:
    zone = scope.viewer.zone
    span = (datetime.combine(period.since, time.min, zone), datetime.combine(period.until, time.max, zone))
    signed_up = User.objects.filter(was_guest=True, signed_up_at__range=span)
    remaining = User.objects.filter(is_guest=True, created_at__range=span)
    return Guests(_audience_among(scope, ids_in(signed_up)), _audience_among(scope, ids_in(remaining)))


def _audience_among(scope: Scope, user_ids: BitMap) -> int:
    """For figures that belong to no lesson, a course narrows the learners to those who started it."""
    return len(user_ids & scope.starters) if scope.course else scope.count_among(user_ids)
