"""Certificates for the courses of release 1.0.0 that were finished. The upgrade may add lessons to those courses."""

import json
from pathlib import Path
from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, OuterRef

SHIPPED = Path(__file__).parents[2] / "accounts" / "migrations" / "courses-1.0.0.json"


def award(apps: Any, schema_editor: Any) -> None:
    certificates, completions, attempts, reveals = (
        apps.get_model("progress", name).objects.using(schema_editor.connection.alias)
        for name in ("Certificate", "Completion", "Attempt", "SolutionReveal")
    )
    same = {"user": OuterRef("user"), "lesson_id": OuterRef("lesson_id")}
    completions = completions.annotate(
        passed=Exists(attempts.filter(**same, passed=True)),
        seen=Exists(reveals.filter(**same, created_at__lte=OuterRef("created_at"))),
    )
    shipped = json.loads(SHIPPED.read_text("utf-8"))
    earned: dict[int, list[Any]] = {}
    for course_id, course in shipped.items():
        lessons = course["lessons"]
        in_course = completions.filter(lesson_id__in=[lesson["id"] for lesson in lessons])
        finishers = in_course.values("user").annotate(done=Count("pk")).filter(done=len(lessons))
        for user_id in list(finishers.values_list("user", flat=True)):
            rows = {row.lesson_id: row for row in in_course.filter(user=user_id)}
            parts = [
                {
                    "id": lesson["id"],
                    "title": lesson["title"],
                    "lessons": 1,
                    "exercises": int(rows[lesson["id"]].passed),
                    "solutions": int(rows[lesson["id"]].seen),
                }
                for lesson in lessons
            ]
            earned_at = max(row.created_at for row in rows.values())
            certificates.create(
                user_id=user_id, course_id=course_id, title=course["title"], parts=parts, earned_at=earned_at
            )
            totals = {name: sum(part[name] for part in parts) for name in ("lessons", "exercises", "solutions")}
            earned.setdefault(user_id, []).append((earned_at, {"id": course_id, "title": course["title"], **totals}))
    for user_id, courses in earned.items():
        if len(courses) == len(shipped):
            moments, summaries = zip(*courses, strict=True)
            certificates.create(user_id=user_id, course_id="", parts=list(summaries), earned_at=max(moments))


class Migration(migrations.Migration):
    dependencies = [("progress", "0007_certificate")]

    operations = [migrations.RunPython(award, migrations.RunPython.noop)]
