"""Fills a new database through the product's own actions, on the fixture courses, and keeps it as a test fixture."""

import os
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import django

from scripts.lib.nodes import ROOT, site_environment
from scripts.lib.visitors import PASSWORD

_FIXTURES = ROOT / "tests" / "fixtures"


def _fill() -> None:
    from django.utils import timezone

    from academy.accounts import cohorts, links
    from academy.accounts.models import Assignment, Cohort, Membership, User
    from academy.content.library import current_library
    from academy.progress import answers, checks, drafts, hints, problems
    from academy.tutor.models import Turn, Usage

    now, library = timezone.now(), current_library()
    admin = User.objects.create_superuser("admin@example.com", PASSWORD)
    learner = User.objects.create_user(
        "learner@example.com", PASSWORD, display_name="Ñandú", time_zone="America/Argentina/Buenos_Aires"
    )
    guest = User.objects.create_guest()
    links.issue_link(User.objects.create_user("author@example.com", is_author=True), now=now)

    cohort = Cohort.objects.create(name="Grupo de prueba")
    cohort.instructors.add(admin)
    cohorts.join(cohort, learner)
    Assignment.objects.create(cohort=cohort, course_id=library.courses[0].id, due_on=now.date())
    Membership.objects.create(cohort=cohort)

    for lesson in library.lessons:
        for question in lesson.page("es").questions:
            if question.kind == "one":
                for option in sorted(question.options, key=lambda option: option.correct):
                    answers.answer_question(learner, lesson, question, [option.id], language="es", now=now)
        if files := lesson.exercise:
            checks.check_attempt(learner, lesson, files.starter, language="es", key="", now=now)
            hints.take_hint(learner, lesson, now=now)
            if not checks.check_attempt(learner, lesson, files.solution, language="es", key="", now=now).verdict.passed:
                raise SystemExit(f"The solution of {lesson.id} did not pass.")
            drafts.save_draft(guest, lesson.id, "# borrador ñ", base_version=0, now=now)
            drafts.save_draft(guest, lesson.id, "# desde otra pestaña", base_version=0, now=now)

    lesson = library.lessons[0]
    problems.report_problem(learner, lesson, "Falta una tilde.", language="es", now=now)
    conversation = {"question": "¿Qué es una herramienta?", "answer": "Una función.", "status": Turn.Status.ANSWERED}
    Turn.objects.create(user=learner, lesson_id=lesson.id, language="es", asked_at=now, **conversation)
    Usage.objects.create(user=learner, day=now.date(), requests=1)


def main() -> None:
    target = _FIXTURES / "releases" / f"{version('mcp-academy')}.sqlite3"
    with tempfile.TemporaryDirectory() as scratch:
        env = site_environment(Path(scratch), ACADEMY_LESSONS_DIR=str(_FIXTURES / "lessons"))
        os.environ.clear()
        os.environ.update(env, DJANGO_SETTINGS_MODULE="academy.site.settings")
        django.setup()

        from academy.ops.backups.rows import export_database
        from academy.site import database

        database.ensure_migrated(print)
        _fill()
        target.unlink(missing_ok=True)
        export_database(target)
    with closing(sqlite3.connect(target)) as file:
        # Each table and index takes at least a page.
        file.executescript("PRAGMA page_size = 1024; VACUUM;")
    print(f"Wrote {target.relative_to(ROOT)} ({target.stat().st_size // 1024} KB)")


if __name__ == "__main__":
    main()
