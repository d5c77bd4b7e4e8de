import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.progress.answers import mark_read
from academy.progress.rewards import apply_settings
from academy.progress.standing import active_days, standing_of
from academy.progress.streaks import MAX_FREEZES, ActiveDay, streak_date, streak_of
from tests.progress.support import EXERCISE, LAB, QUIZ, answer, at, fail, make_lesson, submit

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


def test_work_after_flying_east_counts_today_and_the_streak_stands_tomorrow(learner):
    pass_at(learner, "America/Los_Angeles", "2026-12-27 12:00", "2026-12-28 12:00")
    learner.time_zone = "Europe/Madrid"
    morning = datetime(2026, 12, 30, 7, tzinfo=UTC)
    answer(learner, QUIZ, "q1", "right", morning)
    assert (standing_of(learner, morning).xp_today, standing_of(learner, morning).streak.length) == (5, 3)
    assert [standing_of(learner, morning + timedelta(days)).streak.length for days in (1, 2)] == [3, 0]


@pytest.mark.parametrize("seed", range(12))
def test_on_any_journey_a_streak_ends_only_when_a_day_is_missed_in_every_zone(learner, seed):
    dice = random.Random(seed)
    # With a goal out of reach, no freeze hides a missed day.
    now, learner.daily_goal = datetime.combine(dice.choice(EVES), time(), UTC), 1000
    last_day, length, zones = None, 0, set()
    for step in range(25):
        now += timedelta(minutes=dice.randint(1, 26 * 60))
        if dice.random() < 0.4:
            learner.time_zone = dice.choice(ZONES)
            apply_settings(learner, now)
        zones.add(learner.time_zone)
        dates = {zone: now.astimezone(ZoneInfo(zone)).date() for zone in zones}
        alive = last_day is not None and min(dates.values()) <= last_day + timedelta(1)
        before = standing_of(learner, now)
        assert before.streak.length == (length if alive else 0), step
        if dice.random() < 0.7:
            mark_read(learner, make_lesson(f"reading-{step}"), language="en", now=now)
            if last_day is None or dates[learner.time_zone] > last_day:
                last_day, length, zones = dates[learner.time_zone], before.streak.length + 1, {learner.time_zone}
            after = standing_of(learner, now)
            assert (after.streak.length, after.streak.active_today) == (length, True), step
            assert (after.today, after.xp_today) == (last_day, before.xp_today + 10), step


def test_the_goal_is_met_by_a_days_xp(learner):
    answer(learner, QUIZ, "q1", "right")
    assert not standing_of(learner, at()).goal_met
    answer(learner, QUIZ, "q2", "right")
    standing = standing_of(learner, at())
    assert (standing.xp_today, standing.goal_met) == (20, True)
    tomorrow = standing_of(learner, at(days=1))
    assert (tomorrow.xp_today, tomorrow.goal_met) == (0, False)


def test_a_new_goal_applies_to_today_and_to_no_past_day(client, learner, time_machine):
    answer(learner, QUIZ, "q1", "right", at(days=-1))
    submit(learner, EXERCISE, "pass")
    time_machine.move_to(at(hours=1))
    client.force_login(learner)
    for goal, met in [(50, False), (10, True)]:
        client.post("/en/accounts/settings/", {"time_zone": "UTC", "daily_goal": goal})
        html = client.get("/en/me/").text
        assert (f"30 / {goal}" in html, "Goal met." in html) == (True, met)
        assert [day.goal_met for day in active_days(learner)] == [False, met]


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
