import random
from datetime import timedelta

from academy.accounts.models import Cohort, User
from academy.reports.overview import activity_in
from academy.reports.scope import Period
from tests.reports.support import check, june, scope_of


def test_any_period_gives_what_a_plain_count_does(admin, author):
    dice = random.Random(0)
    people = [User.objects.create_guest() for _ in range(4)]
    cohort = Cohort.objects.create(name="Some")
    for user in people[1::2]:
        cohort.enrolments.create(user=user)
    worked, completed = set(), {}
    for offset in range(40):
        now = june(1) + timedelta(days=offset)
        for user in dice.sample([*people, author], dice.randint(0, 3)):
            lesson_id = dice.choice(["divide", "withdraw"])
            check(user, lesson_id, now, "pass")
            worked.add((user, now.date()))
            completed.setdefault((user, lesson_id), now.date())

    views = [
        (scope_of(admin), people),
        (scope_of(admin, "basics"), people),
        (scope_of(admin, "basics", cohort), people[1::2]),
    ]
    for offset in range(-2, 42, 5):
        for length in (1, 2, 40):
            since = june(1).date() + timedelta(days=offset)
            days = [since + timedelta(days=step) for step in range(length)]
            for scope, counted in views:
                found = activity_in(scope, Period(days[0], days[-1]))
                completions = [day for (user, _lesson), day in completed.items() if user in counted]
                assert found.days == [
                    (day, sum((user, day) in worked for user in counted), completions.count(day)) for day in days
                ]
                assert found.active == len({user for user, day in worked if user in counted and day in days})
