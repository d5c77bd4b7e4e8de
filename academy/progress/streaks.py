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
    time_zone: str = "UTC"
    goal_met: bool = False


@dataclass(frozen=True)
class Streak:
    length: int = 0
    longest: int = 0
    freezes: int = 0
    # Days on which the goal must still be met to earn another. Zero when no more can be held.
    goals_to_next_freeze: int = GOALS_PER_FREEZE
    active_today: bool = False
    frozen_days: frozenset[date] = frozenset()


def local_date(moment: datetime, time_zone: str) -> date:
    try:
        return moment.astimezone(ZoneInfo(time_zone)).date()
    except (ZoneInfoNotFoundError, ValueError):
        return moment.astimezone(UTC).date()


def streak_date(now: datetime, time_zone: str, latest: ActiveDay | None) -> date:
    """The day that `now` counts for: the local date, unless a change of zone would repeat a day or skip one."""
    today = local_date(now, time_zone)
    if latest is None:
        return today
    if today <= latest.day + _DAY:
        return max(today, latest.day)
    return max(latest.day + _DAY, min(today, local_date(now, latest.time_zone)))


def streak_of(days: Iterable[ActiveDay], today: date) -> Streak:
    """Today is never a missed day, since it is not over. A frozen day keeps a streak and does not lengthen it."""
    length = longest = goals = 0
    frozen: set[date] = set()
    previous: date | None = None

    def miss_days_before(day: date) -> None:
        nonlocal length, goals
        if previous is None:
            return
        missed = max((day - previous).days - 1, 0)
        covered = min(missed, goals // GOALS_PER_FREEZE)
        frozen.update(previous + _DAY * offset for offset in range(1, covered + 1))
        goals -= covered * GOALS_PER_FREEZE
        if covered < missed:
            length = goals = 0

    for active in sorted(days):
        miss_days_before(active.day)
        length += 1
        longest = max(longest, length)
        goals = min(goals + active.goal_met, MAX_FREEZES * GOALS_PER_FREEZE)
        previous = active.day
    miss_days_before(today)

    freezes, spare = divmod(goals, GOALS_PER_FREEZE)
    return Streak(
        length=length,
        longest=longest,
        freezes=freezes,
        goals_to_next_freeze=0 if freezes == MAX_FREEZES else GOALS_PER_FREEZE - spare,
        active_today=previous is not None and previous >= today,
        frozen_days=frozenset(frozen),
    )
