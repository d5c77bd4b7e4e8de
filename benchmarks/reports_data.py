"""A large school for benchmarks.reports: simulated learners who take the shipped lessons, inserted in bulk."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from random import Random
from typing import Any

from django.db import connection, transaction
from django.db.models import Max, Model

from academy.accounts.models import Cohort, Enrolment, User
from academy.content.library import current_library
from academy.content.records import Lesson
from academy.content.text import Text
from academy.grading.exercise import load_exercise
from academy.grading.verdict import ScenarioResult, Verdict
from academy.progress.models import ActivityDay, Answer, Attempt, AttemptDetail, Completion, HintUse, XpAward

ATTEMPTS_EACH = 50
_CLASS_SIZE, _SCHOOL_SIZE, _BATCH = 30, 2000, 500
_COLUMNS: dict[type[Model], str] = {
    Attempt: "user_id lesson_id created_at day language passed ordinal signature exercise_digest source_digest key",
    Answer: "user_id lesson_id question_id created_at language chosen correct first",
    Completion: "user_id lesson_id created_at",
    XpAward: "user_id lesson_id reason item amount created_at day",
    ActivityDay: "user_id day created_at goal_met",
    HintUse: "user_id lesson_id number created_at",
}

_Rows = defaultdict[type[Model], list[tuple[Any, ...]]]


@transaction.atomic
def fill_school(count: int, days: int, now: datetime) -> None:
    """Each learner arrives in the last `days`, answers every question and makes ATTEMPTS_EACH Checks.

    They are in classes with an instructor each, and the first are in one large cohort too.
    """
    random = Random(0)
    User.objects.create_superuser("admin@example.com", created_at=now)
    arrivals = sorted(now - timedelta(days=random.uniform(0, days)) for _ in range(count))
    people = User.objects.bulk_create(_person(number, arrived) for number, arrived in enumerate(arrivals))
    _enrol("School", people[-_SCHOOL_SIZE:])
    for start in range(0, count, _CLASS_SIZE):
        cohort = _enrol(f"Class {start}", people[start : start + _CLASS_SIZE])
        cohort.instructors.add(User.objects.create_user(f"teacher{start}@example.com", is_instructor=True))
    lessons = current_library().lessons
    with _without_indexes():
        for start in range(0, count, _BATCH):
            rows: _Rows = defaultdict(list)
            for user in people[start : start + _BATCH]:
                _study(user, lessons, rows, random, now)
            for model, values in rows.items():
                _insert(model, values)
    _add_details()


def _person(number: int, arrived: datetime) -> User:
    return User(
        email=f"learner{number}@example.com",
        display_name=f"Learner {number}",
        is_simulated=True,
        was_guest=number % 2 == 0,
        created_at=arrived,
        signed_up_at=arrived,
    )


def _enrol(name: str, people: list[User]) -> Cohort:
    cohort = Cohort.objects.create(name=name)
    Enrolment.objects.bulk_create(Enrolment(cohort=cohort, user=user, origin="joined") for user in people)
    return cohort


def _study(learner: User, lessons: tuple[Lesson, ...], rows: _Rows, random: Random, now: datetime) -> None:
    """A lesson or two a day, in order, until the Checks run out."""
    user, clock, left, days = learner.pk, learner.created_at, ATTEMPTS_EACH, set()
    for lesson in lessons:
        if not left:
            break
        clock = min(clock + timedelta(hours=random.choice([1, 24])), now - timedelta(minutes=left))
        at, day = connection.ops.adapt_datetimefield_value(clock), clock.date().isoformat()
        awards = []
        for question in lesson.page("en").questions:
            option = random.choice(question.options) if question.options else None
            chosen, correct = json.dumps([option.id if option else "x"]), bool(option and option.correct)
            rows[Answer].append((user, lesson.id, question.id, at, "en", chosen, correct, True))
            awards += [("answer", question.id, 2), ("first_answer", question.id, 3)] * correct
        needed = random.choice([1, 1, 2, 2, 3, 4, 6]) if lesson.exercise else 0
        for number in range(1, min(needed, left) + 1):
            digest, signatures = _exercise(lesson.id)
            verdict = (number == needed, number, "" if number == needed else random.choice(signatures))
            digests = (digest, f"{random.getrandbits(256):064x}", f"{random.getrandbits(128):032x}")
            rows[Attempt].append((user, lesson.id, at, day, "en", *verdict, *digests))
        if needed > 2:
            rows[HintUse].append((user, lesson.id, 1, at))
        if needed <= left:
            rows[Completion].append((user, lesson.id, at))
            awards += [("pass", "", 10), ("unaided", "", 10)] if needed else [("lesson", "", 10)]
        rows[XpAward] += [(user, lesson.id, *award, at, day) for award in awards]
        if awards and day not in days:
            days.add(day)
            rows[ActivityDay].append((user, day, at, True))
        left -= min(needed, left)


@cache
def _exercise(lesson_id: str) -> tuple[str, list[str]]:
    """The digest of a lesson's exercise, and some ways to fail it."""
    lesson = current_library().lesson(lesson_id)
    assert lesson is not None
    assert lesson.exercise is not None
    alone = [f"{scenario.id}:wrong" for scenario in load_exercise(lesson.exercise).scenarios]
    return lesson.exercise.digest, [*alone, " ".join(alone)]


@contextmanager
def _without_indexes() -> Iterator[None]:
    """Building an index once is several times as fast as adding each row to it."""
    indexes = [(model, index) for model in _COLUMNS for index in model._meta.indexes]
    editor = connection.schema_editor()
    with connection.cursor() as cursor:
        for _model, index in indexes:
            cursor.execute(f"DROP INDEX {index.name}")
        yield
        if connection.vendor == "postgresql":
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        for model, index in indexes:
            cursor.execute(str(index.create_sql(model, editor)))


def _insert(model: type[Model], values: list[tuple[Any, ...]]) -> None:
    """Plain SQL, since the ORM would spend minutes on building two million objects."""
    given = _COLUMNS[model].split()
    others = [field for field in model._meta.fields if field.attname not in [*given, "id"]]
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in others)
    columns = [connection.ops.quote_name(name) for name in [*given, *(field.attname for field in others)]]
    table = f"{model._meta.db_table} ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row + defaults)
        else:
            marks = ", ".join(["%s"] * len(columns))
            cursor.executemany(f"INSERT INTO {table} VALUES ({marks})", [row + defaults for row in values])


def _add_details() -> None:
    """Only for the latest learners' attempts, which the measured pages open. No report scans this table."""
    words = Text("The call failed.")
    verdict = Verdict("failed", (ScenarioResult("zero", words, words, words, True, "failed", "crashed", words),))
    last = Attempt.objects.aggregate(last=Max("pk"))["last"]
    AttemptDetail.objects.bulk_create(
        AttemptDetail(attempt_id=pk, source=f"attempt = {pk}\n", verdict=verdict.to_json())
        for pk in Attempt.objects.filter(pk__gt=last - 40 * ATTEMPTS_EACH).values_list("pk", flat=True)
    )
