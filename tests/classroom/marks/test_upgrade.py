"""A database of release 1.0.0, in which a learner has also finished every course that the release shipped."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import time
from pathlib import Path

from django.utils import timezone

from academy.accounts import migrations
from academy.accounts.assignments import follow_courses
from academy.accounts.models import Enrolment
from academy.content.library import current_library
from academy.ops.backups import rows
from academy.progress.marks import line_of

RELEASE = Path(__file__).parents[2] / "fixtures" / "releases" / "1.0.0.sqlite3"
SHIPPED = json.loads(Path(migrations.__file__).with_name("courses-1.0.0.json").read_text("utf-8"))


def test_its_assignments_keep_their_meaning_and_its_finished_courses_are_certified(transactional_db, tmp_path):
    old = shutil.copyfile(RELEASE, tmp_path / "old.sqlite3")
    with closing(sqlite3.connect(old)) as database, database:
        database.execute("INSERT INTO accounts_assignment (course_id, cohort_id) VALUES ('first-server', 1)")
        database.executemany(
            "INSERT INTO progress_completion (lesson_id, created_at, user_id) VALUES (?, '2026-12-01 10:00:00', 2)",
            [[lesson["id"]] for course in SHIPPED.values() for lesson in course["lessons"]],
        )
    rows.upgrade_file(old)
    rows.import_database(old)
    follow_courses(current_library(), now=timezone.now())

    enrolment = Enrolment.objects.get()
    own, shipped = line_of(enrolment, now=timezone.now()).marks.values()
    assert (enrolment.name, enrolment.email) == ("Ñandú", "learner@example.com")
    assert (own.assignment.lesson_ids, own.percent, own.status) == (["hello", "divide", "withdraw"], 100, "on-time")
    assert (own.deadline.time, own.deadline.zone) == (time(23, 59), enrolment.user.zone)
    assert (shipped.done, shipped.percent) == (len(SHIPPED["first-server"]["lessons"]), 100)
    assert set(enrolment.user.certificates.values_list("course_id", flat=True)) == {*SHIPPED, ""}
