from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.progress.standing import active_days, standing_of
from academy.progress.streaks import MAX_FREEZES, ActiveDay, streak_date, streak_of
from tests.progress.support import EXERCISE, LAB, QUIZ, answer, at, fail, submit

ZONES = [
    *("UTC", "Europe/Madrid", "America/Mexico_City", "America/Santiago", "America/Havana", "Asia/Kathmandu"),
    *("America/St_Johns", "Australia/Lord_Howe", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Pacific/Chatham"),
]
# The days before clocks change in those zones, some of them at midnight and one by half an hour.
EVES = [date(2026, *day) for day in [(3, 6), (3, 27), (4, 3), (9, 4), (9, 25), (10, 2), (10, 23), (10, 30)]]
FIRST = date(2026, 1, 1)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


def pass_at(user, zone, *moments):
    user.time_zone = zone
    for moment in moments:
        now = datetime.fromisoformat(moment).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
        submit(user, EXERCISE, f"pass {moment}", now)
    return standing_of(user, now).streak


def stored(user):
    return [active.day.isoformat() for active in active_days(user)]


def history(pattern):
    """A day for each character: `G` met the goal, `a` was active, `.` was missed. The last one is today."""
    days = [ActiveDay(FIRST + timedelta(i), "UTC", mark == "G") for i, mark in enumerate(pattern) if mark != "."]
    return streak_of(days, FIRST + timedelta(len(pattern) - 1))


def test_late_work_counts_for_the_learners_own_day(learner):
    assert pass_at(learner, "America/Argentina/Buenos_Aires", "2026-06-01 10:00", "2026-06-02 22:30").length == 2
    assert stored(learner) == ["2026-06-01", "2026-06-02"]


def test_a_day_of_23_hours_keeps_the_streak(learner):
    assert pass_at(learner, "Europe/Madrid", "2026-03-28 12:00", "2026-03-29 12:00", "2026-03-30 12:00").length == 3


def test_a_day_of_25_hours_is_one_day(learner):
    streak = pass_at(learner, "Europe/Madrid", "2026-10-25 00:10", "2026-10-25 23:50")
    assert (streak.length, streak.frozen_days) == (1, frozenset())


def test_flying_west_neither_drops_the_streak_nor_adds_a_day(learner):
    pass_at(learner, "Europe/Madrid", "2026-06-02 01:00")
    assert pass_at(learner, "America/Mexico_City", "2026-06-01 18:00").length == 1
    assert stored(learner) == ["2026-06-02"]


def test_flying_east_skips_no_day(learner):
    pass_at(learner, "America/Mexico_City", "2026-06-01 08:00")
    assert pass_at(learner, "Europe/Madrid", "2026-06-03 02:00").length == 2


def test_crossing_the_date_line_skips_no_day(learner):
    pass_at(learner, "Pacific/Pago_Pago", "2026-06-01 08:00")
    assert pass_at(learner, "Pacific/Kiritimati", "2026-06-04 00:30").length == 2


def test_a_right_answer_is_activity_and_a_failure_is_not(learner):
    fail(learner, LAB)
    answer(learner, QUIZ, "q1", "wrong")
    assert stored(learner) == []
    answer(learner, QUIZ, "q1", "right")
    assert standing_of(learner, at(days=1)).streak.length == 1
    assert standing_of(learner, at(days=2)).streak.length == 0


def test_the_goal_is_met_by_a_days_xp_and_stays_met_when_it_is_raised(learner):
    answer(learner, QUIZ, "q1", "right")
    assert not standing_of(learner, at()).goal_met
    answer(learner, QUIZ, "q2", "right")
    learner.daily_goal = 50
    standing = standing_of(learner, at())
    assert (standing.xp_today, standing.goal_met) == (20, True)
    tomorrow = standing_of(learner, at(days=1))
    assert (tomorrow.xp_today, tomorrow.goal_met) == (0, False)


@pytest.mark.parametrize(
    ("pattern", "length", "longest", "freezes"),
    [
        (".", 0, 0, 0),
        ("aaa.", 3, 3, 0),
        ("aaa..", 0, 3, 0),
        ("aaaaa.a", 1, 5, 0),
        ("GGGG.a", 1, 4, 0),
        ("GGGGG.", 5, 5, 1),
        ("GGaGGG.a", 7, 7, 0),
        ("GGGGG..a", 1, 5, 0),
        ("G" * 20, 20, 20, 2),
        ("G" * 20 + "..a", 21, 21, 0),
        ("G" * 20 + "...a", 1, 20, 0),
    ],
)
def test_five_goals_earn_a_freeze_that_covers_one_missed_day(pattern, length, longest, freezes):
    streak = history(pattern)
    assert (streak.length, streak.longest, streak.freezes) == (length, longest, freezes)


@seeded
@given(st.sampled_from(ZONES), st.sampled_from(EVES), st.lists(st.tuples(st.integers(0, 6), st.times()), min_size=1))
def test_in_one_zone_the_streak_is_the_run_of_local_dates(zone, eve, visits):
    moments = sorted(datetime.combine(eve + timedelta(n), clock, ZoneInfo(zone)).astimezone(UTC) for n, clock in visits)
    days = []
    for now in moments:
        day = streak_date(now, zone, days[-1] if days else None)
        if not days or day != days[-1].day:
            days.append(ActiveDay(day, zone))
    dates = {now.astimezone(ZoneInfo(zone)).date() for now in moments}
    run = next(length for length in range(10) if max(dates) - timedelta(length) not in dates)
    assert {active.day for active in days} == dates
    assert streak_of(days, max(dates)).length == run


@seeded
@given(st.sampled_from(ZONES), st.sampled_from(ZONES), st.sampled_from(EVES), st.integers(0, 5 * 24 * 60))
def test_changing_zone_never_ends_a_streak_by_itself(home, away, eve, minutes):
    days = [ActiveDay(eve, home)]
    now = datetime.combine(eve, time(12), ZoneInfo(home)).astimezone(UTC) + timedelta(minutes=minutes)
    at_home, abroad = (streak_of(days, streak_date(now, zone, days[0])).length for zone in (home, away))
    assert abroad >= at_home


@seeded
@given(st.text("Ga.", min_size=1, max_size=60), st.data())
def test_doing_more_never_shortens_a_streak(pattern, data):
    index = data.draw(st.integers(0, len(pattern) - 1))
    streak, better = history(pattern), history(pattern[:index] + "G" + pattern[index + 1 :])
    assert better.length >= streak.length
    assert streak.length <= streak.longest <= len(pattern) - pattern.count(".")
    assert 0 <= streak.freezes <= MAX_FREEZES
    assert len(streak.frozen_days) + streak.freezes <= pattern.count("G") // 5
