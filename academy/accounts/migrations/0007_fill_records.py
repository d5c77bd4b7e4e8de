import json
from pathlib import Path
from typing import Any

from django.db import migrations
from django.db.models import CharField, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce


def fill_records(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    account = apps.get_model("accounts", "User").objects.filter(pk=OuterRef("user"))
    apps.get_model("accounts", "Enrolment").objects.using(database).update(
        name=Subquery(account.values("display_name")),
        email=Subquery(
            account.annotate(address=Coalesce("email", Value(""), output_field=CharField())).values("address")
        ),
    )
    assignments = apps.get_model("accounts", "Assignment").objects.using(database)
    assignments.update(lessons_known=False)
    # The upgrade adds lessons to the shipped courses, and must not undo an assignment that was finished before it.
    shipped = json.loads(Path(__file__).with_name("courses-1.0.0.json").read_text("utf-8"))
    for course_id, course in shipped.items():
        assignments.filter(course_id=course_id).update(lesson_ids=[lesson["id"] for lesson in course["lessons"]])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_marks")]

    operations = [migrations.RunPython(fill_records, migrations.RunPython.noop)]
