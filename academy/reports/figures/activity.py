"""Activity over a period, streaks, and guests who signed up."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from academy.accounts.models import User
from academy.progress.models import ActivityDay, Answer, Attempt, Completion, XpAward
from academy.progress.streaks import MAX_FREEZES, ActiveDay, streak_date, streak_of
from academy.reports.figures.counting import count_by
from academy.reports.scope import Scope

# The shortest streak of each band.
STREAK_BANDS = (1, 2, 4, 7, 14, 30)


class Period(NamedTuple):
    """Both days are included."""

    since: date
    until: date

    @property
    def days(self) -> list[date]:
        return [self.since + timedelta(days=offset) for offset in range((self.until - self.since).days + 1)]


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
    checks = scope.work(Attempt.objects.filter(day__range=period), dated=True)
    awards = scope.work(XpAward.objects.filter(day__range=period), dated=True)
    pairs = [rows.values(date=F("day"), learner=F("user")).distinct() for rows in (checks, awards)]
    # Raw SQL gives a date from one database and its text from another.
    active = {str(day): count for day, count in count_by(pairs[0].union(pairs[1]), "date").items()}

    # The ledger, unlike a Completion, records the learner's own date. A lesson that gained an exercise pays twice.
    same_lesson = XpAward.objects.filter(user=OuterRef("user"), lesson_id=OuterRef("lesson_id"))
    first_pass = Q(~Exists(same_lesson.filter(reason=XpAward.Reason.LESSON)), reason=XpAward.Reason.PASS)
    completing = awards.filter(reason__in=[XpAward.Reason.LESSON, XpAward.Reason.PASS])
    completing = completing.filter(Q(reason=XpAward.Reason.LESSON) | first_pass)
    completions = dict(completing.values_list("day").annotate(Count("pk")))
    return Activity(
        [Day(day, active.get(str(day), 0), completions.get(day, 0)) for day in period.days],
        active=checks.values("user").union(awards.values("user")).count(),
    )


def streak_bands(scope: Scope) -> dict[int, int]:
    """How many learners have a streak in each of STREAK_BANDS now."""
    # Freezes bridge a few days, today is not over, and a learner's date may be a day behind UTC's.
    earliest = scope.now.date() - timedelta(days=MAX_FREEZES + 2)
    recent = _audience(scope).filter(pk__in=ActivityDay.objects.filter(day__gte=earliest).values("user"))
    rows = ActivityDay.objects.filter(user__in=recent.values("pk")).order_by("user", "day")
    columns = rows.values_list("user", "user__time_zone", "day", "time_zone", "goal_met")
    bands: Counter[int] = Counter()
    for (_user, zone), history in groupby(columns.iterator(), itemgetter(0, 1)):
        days = [ActiveDay(*row[2:]) for row in history]
        if length := streak_of(days, streak_date(scope.now, zone, days[-1])).length:
            bands[max(band for band in STREAK_BANDS if band <= length)] += 1
    return {band: bands[band] for band in STREAK_BANDS}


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
