"""Streaks and freezes, worked out from the days on which a learner was active. Nothing here reads a database."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

GOALS_PER_FREEZE = 5
MAX_FREEZES = 2

_DAY = timedelta(days=1)


class ActiveDay(NamedTuple):
    day: date
    # Of the zones that the learner was in from this day until their next, the one whose days end last.
    time_zone: str = "UTC"
    goal_met: bool = False
    # The moment of the day's first work.
    began_at: datetime | None = None


@dataclass(frozen=True)
class Streak:
    length: int = 0
    longest: int = 0
    freezes: int = 0
    # Days on which the goal must still be met to earn another. Zero when no more can be held.
    goals_to_next_freeze: int = GOALS_PER_FREEZE
    active_today: bool = False
    frozen_days: frozenset[date] = frozenset()


def local_time(moment: datetime, time_zone: str) -> datetime:
    """What the clocks of that zone show."""
    try:
        return moment.astimezone(ZoneInfo(time_zone)).replace(tzinfo=None)
    except (ZoneInfoNotFoundError, ValueError):
        return moment.astimezone(UTC).replace(tzinfo=None)


def local_date(moment: datetime, time_zone: str) -> date:
    return local_time(moment, time_zone).date()


def work_date(now: datetime, time_zone: str, latest: ActiveDay | None) -> date:
    """The day that work done at `now` counts for: the local date, unless going west would turn the calendar back."""
    today = local_date(now, time_zone)
    return max(today, latest.day) if latest else today


def streak_date(now: datetime, time_zone: str, latest: ActiveDay | None) -> date:
    """The day on which to judge a streak at `now`."""
    today = work_date(now, time_zone, latest)
    return _first_open_day(latest, today, now) if latest else today


def streak_of(days: Iterable[ActiveDay], today: date) -> Streak:
    """Today is never a missed day, since it is not over. A frozen day keeps a streak and does not lengthen it."""
    length = longest = goals = 0
    frozen: set[date] = set()
    previous: ActiveDay | None = None

    def miss_days_before(day: date) -> None:
        nonlocal length, goals
        if previous is None:
            return
        missed = max((day - previous.day).days - 1, 0)
        covered = min(missed, goals // GOALS_PER_FREEZE)
        frozen.update(previous.day + _DAY * offset for offset in range(1, covered + 1))
        goals -= covered * GOALS_PER_FREEZE
        if covered < missed:
            length = goals = 0

    for active in sorted(days):
        miss_days_before(_first_open_day(previous, active.day, active.began_at) if previous else active.day)
        length += 1
        longest = max(longest, length)
        goals = min(goals + active.goal_met, MAX_FREEZES * GOALS_PER_FREEZE)
        previous = active
    miss_days_before(today)

    freezes, spare = divmod(goals, GOALS_PER_FREEZE)
    return Streak(
        length=length,
        longest=longest,
        freezes=freezes,
        goals_to_next_freeze=0 if freezes == MAX_FREEZES else GOALS_PER_FREEZE - spare,
        active_today=previous is not None and previous.day >= today,
        frozen_days=frozenset(frozen),
    )


def _first_open_day(latest: ActiveDay, today: date, now: datetime | None) -> date:
    """`today`, or an earlier day that is not over at `now` in the zone that the learner left, and so is not missed."""
    if now is None or today <= latest.day + _DAY:
        return today
    return max(latest.day + _DAY, min(today, local_date(now, latest.time_zone)))
