"""The activity calendar: a column for each week, and a row for each weekday from Monday."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from academy.progress.streaks import ActiveDay

WEEKS = 26

State = Literal["idle", "active", "goal", "frozen"]


@dataclass(frozen=True)
class Square:
    day: date
    state: State
    xp: int


@dataclass(frozen=True)
class Week:
    # The first of a month, where one falls in this week.
    new_month: date | None
    squares: tuple[Square, ...]


def calendar_weeks(
    days: Collection[ActiveDay], frozen: Collection[date], xp: Mapping[date, int], today: date
) -> list[Week]:
    states: dict[date, State] = dict.fromkeys(frozen, "frozen")
    states.update({active.day: "goal" if active.goal_met else "active" for active in days})
    first_monday = today - timedelta(weeks=WEEKS - 1, days=today.weekday())
    dates = [first_monday + timedelta(days=offset) for offset in range((today - first_monday).days + 1)]
    return [
        Week(
            next((day for day in week if day.day == 1), None),
            tuple(Square(day, states.get(day, "idle"), xp.get(day, 0)) for day in week),
        )
        for week in (dates[start : start + 7] for start in range(0, len(dates), 7))
    ]
