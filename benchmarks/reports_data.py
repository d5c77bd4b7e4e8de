"""A large school for benchmarks.reports: lessons made from the test fixtures, and rows inserted in bulk."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from django.db import connection, transaction

from academy.accounts.models import Cohort, Enrolment, User
from academy.accounts.rosters import MAX_LEARNERS
from academy.content.library import current_library
from academy.content.text import Text
from academy.grading.verdict import ScenarioResult, Verdict
from academy.progress import models

ATTEMPTS_EACH = 50
_FIXTURE = Path(__file__).parents[1] / "tests" / "fixtures" / "lessons" / "basics"
_COURSES, _LESSONS_EACH, _COHORT_SIZE = 8, 5, 30
_SIGNATURES = ["zero:crashed", "zero:success", "quotient:wrong zero:crashed", "quotient:wrong"]
_COLUMNS = {
    models.Attempt: "user_id lesson_id created_at day language passed bonus counts ordinal practice cost_life "
    "signature exercise_digest source_digest key",
    models.Answer: "user_id lesson_id question_id created_at language chosen correct first in_review",
    models.Completion: "user_id lesson_id created_at",
    models.XpAward: "user_id lesson_id reason item amount created_at day",
    models.ActivityDay: "user_id day time_zone created_at goal_met",
    models.HintUse: "user_id lesson_id number created_at",
}


def write_lessons(root: Path) -> None:
    def rename(folder: Path, new_id: str) -> None:
        for page in folder.glob("*.md"):
            page.write_text(re.sub(r"(?m)^id: .*", f"id: {new_id}", page.read_text("utf-8")), "utf-8")

    for course in range(_COURSES):
        folder = shutil.copytree(_FIXTURE, root / f"course-{course}", ignore=shutil.ignore_patterns("0*"))
        rename(folder, f"course-{course}")
        for place in range(_LESSONS_EACH):
            lesson = shutil.copytree(_FIXTURE / "02-divide", folder / f"0{place + 1}-lesson")
            rename(lesson, f"lesson-{course}-{place}")


def add_learners(count: int, days: int, now: datetime) -> None:
    """Each arrives at some time in the last `days` and makes ATTEMPTS_EACH Checks, a lesson or two a day.

    They are in classes with an instructor each, and as many as one roster can hold are in a large cohort too.
    """
    first = User.objects.count()
    random = Random(first)
    with _room_to_insert(), transaction.atomic():
        people = User.objects.bulk_create(
            _person(number, now - timedelta(days=random.uniform(0, days))) for number in range(first, first + count)
        )
        everyone = Cohort.objects.create(name=f"School {first}")
        Enrolment.objects.bulk_create(Enrolment(cohort=everyone, user=user) for user in people[:MAX_LEARNERS])
        for start in range(0, count, _COHORT_SIZE):
            group, cohort = people[start : start + _COHORT_SIZE], Cohort.objects.create(name=f"Class {first + start}")
            Enrolment.objects.bulk_create(Enrolment(cohort=cohort, user=user) for user in group)
            cohort.instructors.add(User.objects.create_user(f"teacher{cohort.pk}@example.com", is_instructor=True))
            rows = defaultdict(list)
            for user in group:
                _live(user.pk, user.created_at, rows, random, now)
            _insert(rows)
        _add_details()


@contextmanager
def _room_to_insert() -> Iterator[None]:
    """A large page cache for SQLite, and its usual one again before anything is measured."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -600000")
    yield
    connection.close()


def _person(number: int, arrived: datetime) -> User:
    names = {"email": f"learner{number}@example.com", "display_name": f"Learner {number}"}
    return User(**names, is_simulated=True, was_guest=number % 2 == 0, created_at=arrived, signed_up_at=arrived)


def _live(user: int, clock: datetime, rows: dict, random: Random, now: datetime) -> None:
    left, days = ATTEMPTS_EACH, set()
    for lesson in current_library().lessons:
        if not left:
            break
        clock = min(clock + timedelta(hours=random.choice([1, 24])), now - timedelta(minutes=left))
        at, day = connection.ops.adapt_datetimefield_value(clock), clock.date().isoformat()
        for question in lesson.page("en").questions:
            option = random.choice(question.options or [None])
            chosen, correct = json.dumps([option.id if option else "x"]), bool(option and option.correct)
            rows[models.Answer].append((user, lesson.id, question.id, at, "en", chosen, correct, True, False))
            if correct:
                rows[models.XpAward].append((user, lesson.id, "answer", question.id, 2, at, day))
        needed = random.choice([1, 1, 2, 2, 3, 4, 6])
        for number in range(1, min(needed, left) + 1):
            passed = number == needed
            verdict = (passed, False, True, number, False, False, "" if passed else random.choice(_SIGNATURES))
            digests = (lesson.exercise.digest, f"{random.getrandbits(256):064x}", f"{random.getrandbits(128):032x}")
            rows[models.Attempt].append((user, lesson.id, at, day, "en", *verdict, *digests))
        if needed > 2:
            rows[models.HintUse].append((user, lesson.id, 1, at))
        if needed <= left:
            rows[models.Completion].append((user, lesson.id, at))
            rows[models.XpAward] += [(user, lesson.id, reason, "", 10, at, day) for reason in ("pass", "unaided")]
            if day not in days:
                days.add(day)
                rows[models.ActivityDay].append((user, day, "UTC", at, True))
        left -= min(needed, left)


def _insert(rows: dict) -> None:
    # The ORM would spend minutes on building a million and a half objects.
    with connection.cursor() as cursor:
        for model, values in rows.items():
            columns = [connection.ops.quote_name(name) for name in _COLUMNS[model].split()]
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES ({marks})", values)


def _add_details() -> None:
    """Only for the attempts that the measured pages open: reports never scan this table."""
    words = Text("The call failed.")
    verdict = Verdict("failed", (ScenarioResult("zero", words, words, words, True, "failed", "crashed", words),))
    latest = models.Attempt.objects.order_by("-pk").values_list("pk", flat=True)[: 20 * ATTEMPTS_EACH]
    source = current_library().lessons[0].exercise.starter
    models.AttemptDetail.objects.bulk_create(
        models.AttemptDetail(attempt_id=pk, source=source, verdict=verdict.to_json()) for pk in latest
    )
