"""Each expected number is worked out from the history in the `school` fixture's docstring."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.answers import mark_read
from academy.progress.models import ActivityDay
from academy.progress.standing import standing_of
from academy.reports.first_answers import choices_of, first_answers_in
from academy.reports.funnel import funnel_of
from academy.reports.gradebook import ranked_learners
from academy.reports.lesson import failures_in
from academy.reports.lesson_health import Health, ranked_health
from academy.reports.overview import activity_in, guests_in, streak_bands
from academy.reports.scope import Period
from academy.reports.shares import Share
from academy.reports.stuck import stuck_now
from tests.progress.support import make_lesson
from tests.reports.support import answer_hello, check, june, lesson, scope_of

JUNE = Period(date(2026, 6, 1), date(2026, 6, 20))


def busy_days(activity):
    return {day.day.day: (day.active, day.completions) for day in activity.days if day.active}


def test_active_learners_and_completions_by_day(school, admin):
    activity = activity_in(scope_of(admin), JUNE)
    assert busy_days(activity) == {
        1: (1, 1),  # Ana
        2: (2, 2),  # Ana, Ben
        3: (1, 1),  # Ana
        4: (1, 0),  # Ana, who only failed
        5: (1, 1),  # Cai
        6: (1, 0),  # the guest
        18: (1, 0),  # Ben
        19: (1, 0),  # Cai, and not the author
        20: (1, 0),  # Cai
    }
    assert (len(activity.days), activity.active, activity.completions) == (20, 4, 5)


def test_activity_follows_the_dates_the_course_and_the_cohort(school, admin):
    second_and_third = activity_in(scope_of(admin), Period(date(2026, 6, 2), date(2026, 6, 3)))
    assert (second_and_third.active, second_and_third.completions) == (2, 3)
    assert busy_days(activity_in(scope_of(admin, cohort=school.b), JUNE)) == {5: (1, 1), 19: (1, 0), 20: (1, 0)}
    assert activity_in(scope_of(admin, "extras"), JUNE).active == 0


def test_late_work_counts_on_the_learners_own_day(admin, learner):
    learner.time_zone = "America/Argentina/Buenos_Aires"
    check(learner, "divide", june(1, 13), "pass")
    check(learner, "withdraw", datetime(2026, 6, 3, 1, 30, tzinfo=UTC), "pass")
    assert busy_days(activity_in(scope_of(admin), JUNE)) == {1: (1, 1), 2: (1, 1)}


def test_a_lesson_that_gained_an_exercise_is_completed_once(admin, learner):
    mark_read(learner, make_lesson("divide"), language="en", now=june(1))
    check(learner, "divide", june(2), "pass")
    assert busy_days(activity_in(scope_of(admin), JUNE)) == {1: (1, 1), 2: (1, 0)}


def test_streaks_are_those_that_learners_see(school, admin):
    # Dee met her goal on the 8th to the 17th, which earned the two freezes that cover the 18th and the 19th.
    for day in range(8, 18):
        ActivityDay.objects.create(user=school.dee, day=date(2026, 6, day), created_at=june(day), goal_met=True)
    # Cai has the 19th and the 20th. Ana's ended on the 3rd.
    assert streak_bands(scope_of(admin)) == {1: 0, 2: 1, 4: 0, 7: 1, 14: 0, 30: 0}
    assert sum(streak_bands(scope_of(admin, "basics")).values()) == 1
    assert sum(streak_bands(scope_of(school.teacher)).values()) == 0


def test_whatever_their_zones_and_freezes_streaks_are_counted_as_learners_see_them(admin):
    dice, zones = random.Random(0), ["UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"]
    people = [User.objects.create_guest(time_zone=dice.choice(zones)) for _ in range(30)]
    ActivityDay.objects.bulk_create(
        ActivityDay(user=user, day=june(day).date(), created_at=june(day), time_zone=dice.choice(zones), goal_met=True)
        for user in people
        for day in range(dice.randint(1, 14), dice.randint(15, 20))
        if dice.random() < 0.9
    )
    for hours in range(0, 120, 7):
        now = june(17) + timedelta(hours=hours)
        seen = [standing_of(user, now).streak.length for user in people]
        bands = streak_bands(replace(scope_of(admin), now=now))
        for band in bands:
            assert sum(n for other, n in bands.items() if other >= band) == sum(length >= band for length in seen)


def test_guests_who_signed_up(school, admin):
    assert guests_in(scope_of(admin), JUNE) == (1, 1)
    assert guests_in(scope_of(admin), Period(date(2026, 6, 6), date(2026, 6, 6))) == (0, 1)
    assert guests_in(scope_of(admin, "extras"), JUNE) == (0, 0)


def test_the_funnel(school, admin):
    funnel = funnel_of(scope_of(admin, "basics"))
    # Ana finished, Ben and Cai worked this week, and the guest was last at divide two weeks ago.
    assert funnel.steps == [("hello", 3, 2, 0), ("divide", 4, 2, 1), ("withdraw", 1, 1, 0)]
    assert (funnel.started, funnel.finished, funnel.under_way, funnel.stopped) == (4, 1, 2, 1)
    assert funnel.worst.lesson_id == "divide"


def test_a_learner_stops_at_the_furthest_lesson_and_not_the_latest(admin, learner):
    check(learner, "withdraw", june(1), "overdraft")
    answer_hello(learner, june(2), 1)
    assert [step.stopped for step in funnel_of(scope_of(admin, "basics")).steps] == [0, 0, 1]


def test_stuck_is_three_recent_failures_in_an_unfinished_lesson(school, admin):
    check(school.dee, "divide", june(13, 17), "zero")  # An hour too old.
    check(school.dee, "divide", june(19), "zero", "zero")
    check(school.ana, "divide", june(19), "zero", "zero", "zero")  # Practice.
    assert [(each, each.failures) for each in stuck_now(scope_of(admin))] == [(school.stuck, 4)]

    latest = check(school.dee, "divide", june(20), "zero")
    check(school.ben, "divide", june(20), "pass")
    assert [(each, each.failures) for each in stuck_now(scope_of(admin))] == [(latest, 3)]


def test_the_health_of_a_lesson(school, admin):
    divide, hello = ranked_health(scope_of(admin), ["hello", "divide"])
    # Ana passed at once and Cai with the fourth. Ben's syntax error is not one of his three.
    assert (divide.first_try, divide.passed, divide.struggled) == (Share(1, 4), Share(2, 4), Share(3, 4))
    assert (divide.passes, divide.checks_to_pass) == ({1: 1, 4: 1}, 1)
    assert (divide.hints, divide.reveals, divide.problems) == ({1: 2, 2: 1}, 1, 1)
    assert divide.struggled.is_small
    assert not divide.has_hard_exercise
    assert (hello.hardest_question, hello.checks_to_pass, hello.needs_attention) == (Share(2, 3), None, False)


@pytest.mark.parametrize(("passes", "median"), [({1: 2, 2: 1, 9: 2}, 2), ({1: 1, 3: 3}, 3), ({2: 2, 5: 2}, 2)])
def test_checks_to_pass_is_the_median(passes, median):
    assert Health("any", passes=passes).checks_to_pass == median


def test_many_learners_struggling_outranks_a_few_who_all_do(admin):
    people = [User.objects.create_user(f"{number}@example.com") for number in range(10)]
    for number, user in enumerate(people):
        check(user, "withdraw", june(1), *(["overdraft"] * 3 if number < 4 else ["pass"]))
    for user in people[:2]:
        check(user, "divide", june(1), "zero", "zero", "zero")
    ranked = ranked_health(scope_of(admin), ["hello", "divide", "withdraw"])
    assert [(each.lesson_id, each.struggled.percent, each.needs_attention) for each in ranked] == [
        ("withdraw", 40, True),
        ("divide", 100, False),
        ("hello", None, False),
    ]


def test_a_question_that_most_get_wrong_flags_its_lesson_until_it_is_removed(admin, lessons_dir):
    for number in range(10):
        answer_hello(User.objects.create_user(f"{number}@example.com"), june(1), 0 if number < 6 else 1)
    assert ranked_health(scope_of(admin), ["hello"])[0].has_hard_question

    for page in (lessons_dir / "basics" / "01-hello").glob("*.md"):
        page.write_text(page.read_text().replace("who-runs", "who-runs-it"))
    current_library().refresh()
    assert not ranked_health(scope_of(admin), ["hello"])[0].needs_attention


def test_failures_by_scenario_and_by_behaviour(school, admin):
    failures = failures_in(scope_of(admin), "divide")
    # Ben's 4, Cai's 3 and the guest's 3. Ana's was practice.
    assert failures.scenarios == [("zero", Share(8, 10)), ("quotient", Share(2, 10))]
    common = failures.behaviours[0]
    assert (common.signature, common.checks.part, common.learners, common.feedback.en) == (
        ("zero:off", 7, 3, "zero is off")
    )
    assert {each.signature for each in failures.behaviours[1:]} == {"quotient:off", "quotient:off zero:off", "syntax"}


def test_the_choice_of_options_counts_first_answers(school, admin):
    [question] = lesson("hello").page("en").questions
    answers = first_answers_in(scope_of(admin), "hello")[question.id]
    assert choices_of(question, answers) == [
        ("The model that asked", False, Share(2, 3)),
        ("The server", True, Share(1, 3)),
        ("The user's browser", False, Share(0, 3)),
    ]
    edited = replace(question, options=question.options[1:])
    assert choices_of(edited, answers)[-1] == ("An option that has since changed", False, Share(2, 3))


def test_questions_without_a_choice_list_whole_answers():
    questions = {question.kind: question for question in lesson("question-kinds").page("en").questions}
    right = tuple(option.id for option in questions["order"].options)
    choices = choices_of(questions["order"], Counter({right: 1, right[::-1]: 3}))
    assert [(choice.correct, choice.chosen) for choice in choices] == [(False, Share(3, 4)), (True, Share(1, 4))]
    assert choices_of(questions["gaps"], Counter({("<i>", "b"): 1}))[0][:2] == ("<i> · b", False)


def test_shares_round_and_weigh_their_evidence():
    assert [Share(*pair).percent for pair in [(1, 8), (1, 3), (2, 3), (0, 0)]] == [13, 33, 67, None]
    assert Share(5, 10).at_least == pytest.approx(0.2366, abs=1e-4)
    assert Share(2, 2).at_least < Share(40, 60).at_least


def test_a_change_of_role_or_of_cohort_moves_past_work_at_once(school, admin, author):
    def tried(cohort=None):
        return ranked_health(scope_of(admin, cohort=cohort), ["divide"])[0].tried

    assert (tried(), tried(school.a)) == (4, 2)
    User.objects.filter(pk=author.pk).update(is_author=False)
    assert (tried(), tried(school.a), len(stuck_now(scope_of(admin)))) == (5, 3, 2)
    User.objects.filter(pk=school.ben.pk).update(is_instructor=True)
    school.a.enrolments.filter(user=school.ana).delete()
    assert (tried(), tried(school.a), len(stuck_now(scope_of(admin)))) == (4, 1, 1)


def test_a_lesson_takes_its_past_work_to_another_course(school, admin, lessons_dir):
    (lessons_dir / "basics" / "03-withdraw").rename(lessons_dir / "extras" / "09-withdraw")
    current_library().refresh()
    assert funnel_of(scope_of(admin, "extras")).steps[-1] == ("withdraw", 1, 1, 1)
    assert busy_days(activity_in(scope_of(admin, "extras"), JUNE)) == {3: (1, 1)}


def test_each_of_a_days_lessons_is_counted(admin, learner):
    for count in range(1, 8):
        mark_read(learner, make_lesson(f"reading-{count}"), language="en", now=june(1))
        assert busy_days(activity_in(scope_of(admin), JUNE)) == {1: (1, count)}


@pytest.mark.parametrize("sort", ["completed", "-completed"])
def test_the_gradebook_sorts_by_lessons_completed_and_then_by_arrival(school, admin, sort):
    # Ana has completed 3 lessons, Ben and Cai 1 each, and Dee and the guest none.
    groups = [[school.dee, school.guest], [school.ben, school.cai], [school.ana]]
    expected = [user for group in (groups if sort == "completed" else groups[::-1]) for user in group]
    assert list(ranked_learners(scope_of(admin), sort=sort)) == expected
    assert list(ranked_learners(scope_of(admin, cohort=school.b), search="cai", sort=sort)) == [school.cai]
