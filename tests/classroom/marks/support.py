"""One term of a class in Madrid, two hours ahead of UTC, short enough to mark on paper.

`basics` has three lessons, is due on 10 June at 17:00 (15:00 UTC), and a late lesson earns half. It is now 20 June.
"""

from datetime import date, time
from types import SimpleNamespace

import pytest
from django.urls import reverse

from academy.accounts import cohorts
from academy.accounts.models import User
from academy.progress.models import SolutionReveal
from academy.progress.rewards import complete
from tests.accounts.support import browser_of, instructor_with_cohort
from tests.reports.support import NOW, june

ROSTER = {"ana": "Núñez, Ana", "ben": "Ben", "cai": "Cai", "dee": "Dee", "eli": "Eli", "fay": "Fay", "gus": "Gus"}


def did(user, **moments):
    for lesson_id, moment in moments.items():
        complete(user, lesson_id, moment)


@pytest.fixture
def term(db, time_machine):
    time_machine.move_to(NOW, tick=False)
    instructor, cohort = instructor_with_cohort("mine")
    cohort.time_zone = "Europe/Madrid"
    cohort.save()
    entries = [cohorts.Entry(n, f"{key}@example.org", name, f"S{n}") for n, (key, name) in enumerate(ROSTER.items(), 1)]
    cohorts.import_roster(cohort, entries, now=june(19))
    people = {key: User.objects.get(email=f"{key}@example.org") for key in ROSTER}
    User.objects.exclude(email="dee@example.org").update(last_login=june(2))
    due = {"due_on": date(2026, 6, 10), "due_time": time(17), "late_credit": 50, "created_at": june(1)}
    assignment = cohort.assignments.create(course_id="basics", **due)
    term = SimpleNamespace(cohort=cohort, assignment=assignment, teacher=browser_of(instructor), **people)
    term.marks_url = reverse("cohort_marks", args=[cohort.pk])

    # Everything, the last of it within the final minute.
    did(term.ana, hello=june(2), divide=june(3), withdraw=june(10, 15).replace(second=59))
    # The last lesson a minute late, after looking at its solution: (1 + 1 + ½) / 3.
    did(term.ben, hello=june(2), divide=june(3), withdraw=june(10, 15, 1))
    SolutionReveal.objects.create(user=term.ben, lesson_id="withdraw", created_at=june(9))
    # One on time, one late and one never: (1 + ½) / 3. Dee has never signed in.
    did(term.cai, hello=june(2), divide=june(12))
    # Late for the class, and within an extension.
    did(term.eli, hello=june(11), divide=june(11), withdraw=june(14))
    assignment.adjustments.create(user=term.eli, due_on=date(2026, 6, 15))
    did(term.fay, hello=june(2))
    assignment.adjustments.create(user=term.fay, percent=90, comment="=Shown in class")
    # Left with one lesson done, and did another afterwards.
    did(term.gus, hello=june(2), divide=june(6))
    cohorts.leave(cohort, term.gus.pk, now=june(5))
    return term
