"""A simulated school: two cohorts, some people on their own, and one lesson that gives them trouble."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from random import Random
from typing import Any

from django.conf import settings
from django.db import transaction

from academy.accounts.models import Cohort, Enrolment, User
from academy.content.records import Course, Lesson
from academy.reports.demo import ADMIN, INSTRUCTOR
from academy.reports.demo.programs import DemoError, Programs, graded_programs
from academy.reports.demo.pupil import OutOfTimeError, Pupil
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.runtime import ensure_runtime

_PLACES = [("es", "Europe/Madrid"), ("es", "America/Mexico_City"), ("en", "America/New_York"), ("en", "Europe/London")]
_DAYS = 28


def fill_school(
    courses: Sequence[Course], learners: int, password: str, *, now: datetime, say: Callable[[str], None]
) -> None:
    lessons = [lesson for course in courses for lesson in course.lessons]
    if not lessons:
        raise DemoError(f"There are no lessons in {settings.LESSONS_DIR}.")
    programs = _programs_of(lessons, say)
    hard_id = list(programs)[len(programs) // 3] if programs else ""
    say(f"Simulating {learners} learners")
    random = Random(0)
    with transaction.atomic():
        cohorts = _staff_and_cohorts(courses, password, now)
        for number in range(1, learners + 1):
            pupil = _enrol(number, cohorts, random, now)
            with suppress(OutOfTimeError):
                for lesson in lessons:
                    through = pupil.study(lesson, programs.get(lesson.id), is_hard=lesson.id == hard_id)
                    if random.random() < (0.04 if through else 0.85):
                        break
                    pupil.rest()
            User.objects.filter(pk=pupil.user.pk).update(last_seen=pupil.clock)


def _programs_of(lessons: Sequence[Lesson], say: Callable[[str], None]) -> dict[str, Programs]:
    try:
        ensure_runtime(settings.CACHE_DIR, progress=say)
    except SandboxUnavailableError as error:
        raise DemoError(f"The sandbox cannot be built: {error}") from None
    programs = {}
    for lesson in lessons:
        if lesson.exercise:
            say(f"Grading the starter, wrong answers and solution of {lesson.id}")
            programs[lesson.id] = graded_programs(lesson.exercise)
    return programs


def _staff_and_cohorts(courses: Sequence[Course], password: str, now: datetime) -> list[Cohort]:
    User.objects.create_superuser(ADMIN, password, display_name="Demo admin", is_simulated=True)
    instructor = User.objects.create_user(
        INSTRUCTOR, password, display_name="Demo instructor", is_instructor=True, is_simulated=True
    )
    cohorts = [Cohort.objects.create(name=f"Simulated class {letter}") for letter in "AB"]
    cohorts[0].instructors.add(instructor)
    for cohort in cohorts:
        for weeks, course in enumerate(courses, start=1):
            cohort.assignments.create(course_id=course.id, due_on=now.date() + timedelta(weeks=weeks))
    return cohorts


def _enrol(number: int, cohorts: Sequence[Cohort], random: Random, now: datetime) -> Pupil:
    """Of each five, three are in a cohort, one came as a guest and signed up, and one is still a guest."""
    kind = number % 5
    language, zone = random.choice(_PLACES)
    arrived = now - timedelta(days=random.triangular(0.1, _DAYS, 4))
    fields: dict[str, Any] = {"is_simulated": True, "time_zone": zone, "time_zone_known": True, "created_at": arrived}
    if kind == 0:
        user = User.objects.create_guest(**fields)
    else:
        name, email = f"Learner {number:02}", f"learner{number:02}@example.com"
        user = User.objects.create_user(email, display_name=name, was_guest=kind == 4, signed_up_at=arrived, **fields)
    if kind in (1, 2, 3):
        cohorts[number % 2].enrolments.create(user=user, origin=Enrolment.Origin.JOINED, joined_at=arrived)
    return Pupil(user, language, random.uniform(0.55, 0.95), arrived, now, random)
