import base64

import pytest
from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.utils import timezone

from academy.accounts.links import code_of, issue_link
from academy.accounts.mail import opt_out_path
from academy.accounts.models import Cohort, User
from academy.content.library import current_library
from academy.progress.problems import report_problem
from tests.reports.support import check, lesson

_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.fixture
def cast(guest, learner, author, admin):
    instructor = User.objects.create_user("instructor@example.com", "a-password", is_instructor=True)
    Cohort.objects.create(name="Another cohort").instructors.add(instructor)
    return {
        "visitor": None,
        "guest": guest,
        "learner": learner,
        "author": author,
        "instructor": instructor,
        "admin": admin,
    }


@pytest.fixture
def address(db, lessons_dir, settings, tmp_path):
    """Fills in a route with things that exist, and that belong to a learner and a cohort outside the cast."""
    settings.DATA_DIR = tmp_path / "data"
    (lessons_dir / "basics" / "02-divide" / "pixel.png").write_bytes(base64.b64decode(_PIXEL))
    (lessons_dir / "basics" / "02-divide" / "notes.txt").write_text("Notes")
    page = lessons_dir / "basics" / "02-divide" / "es.md"
    page.write_text(page.read_text().replace("\n## ", "\n[Notas](notes.txt)\n\n## ", 1))
    current_library().refresh()
    now, owner = timezone.now(), User.objects.create_user("owner@example.com")
    cohort = Cohort.objects.create(name="The cohort")
    cohort.enrolments.create(user=owner, origin="joined")
    report = report_problem(owner, lesson("divide"), "Unclear", language="en", now=now)
    usual = {
        "lesson_id": "divide",
        "subject_id": "divide",
        "name": "divide",
        "kind": "lesson",
        "course_id": "basics",
        "prefix": "basics",
        "question_id": lesson("divide").page("en").questions[0].id,
        "path": "pixel.png",
        "user_id": owner.pk,
        "attempt_id": check(owner, "divide", now, "zero").pk,
        "report_id": report.pk,
        "cohort_id": cohort.pk,
        "assignment_id": cohort.assignments.create(course_id="basics").pk,
        "code": cohort.join_code,
        "app_label": "accounts",
    }
    special = {
        "account_link": {"code": code_of(issue_link(owner, now=now))},
        "cohort_mail_choice": {"token": opt_out_path(owner).split("/")[-2]},
        "studio_course": {"subject_id": "basics"},
        "lesson_file": {"path": "notes.txt"},
        "studio_image": {"name": "pixel.png"},
        "studio_problem": {"pk": report.pk},
    }

    def fill(route):
        values = usual | special.get(route.name, {})
        return route.template % {name: values.get(name, "1") for name in route.parameters}

    return fill


@pytest.fixture
def visit():
    """Sends one request as someone and undoes it, so that none depends on those before it."""
    # Django loads the middleware once for each client.
    client, sessions = Client(), {}

    def send(user, method, path):
        if user and user not in sessions:
            client.cookies.clear()
            client.force_login(user)
            sessions[user] = {name: morsel.value for name, morsel in client.cookies.items()}
        client.cookies.clear()
        client.cookies.load(sessions.get(user, {}))
        cache.clear()
        with transaction.atomic():
            # The form names the first hint, for the one route that finds its object there.
            response = client.post(path, {"number": 1}) if method == "POST" else client.get(path)
            response.body = response.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        return response

    return send
