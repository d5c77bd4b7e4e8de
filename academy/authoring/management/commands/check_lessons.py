"""`academy check_lessons`: prove the lessons right."""

import json
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from academy.authoring.lint.runner import Runner
from academy.authoring.lint.suite import Selection, check_library, selected_lessons, update_replies
from academy.authoring.management.output import problem_line, short_path
from academy.content.folders import page_files
from academy.content.languages import known_languages, offered_languages
from academy.content.library import Library
from academy.content.pages import has_errors
from academy.content.records import Lesson, Problem
from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import ensure_runtime
from academy.site.environment import cpu_count


class Command(BaseCommand):
    help = "Check lessons, and run their samples and exercises. Exit 1 on an error, 2 if they could not be checked."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("directory", metavar="DIR", nargs="?", type=Path, help="The folder that holds the courses.")
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the result as JSON.")
        parser.add_argument("--no-run", action="store_true", help="Execute no code.")
        parser.add_argument("--update-replies", action="store_true", help="Write the SDK's replies into the lessons.")
        parser.add_argument(
            "--mutants", action="store_true", help="Also prove that the scenarios catch small changes to each solution."
        )
        parser.add_argument("--course", action="append", default=[], metavar="ID", help="Check only this course.")
        parser.add_argument("--lesson", action="append", default=[], metavar="ID", help="Check only this lesson.")
        parser.add_argument(
            "--language", choices=known_languages(), default=offered_languages()[0], help="The problems' language."
        )

    def handle(self, *, directory: Path | None, as_json: bool, no_run: bool, language: str, **options: Any) -> None:
        if no_run and options["update_replies"]:
            raise CommandError("--update-replies has to run the samples. Leave out --no-run.", returncode=2)
        if no_run and options["mutants"]:
            raise CommandError("--mutants has to run the exercises. Leave out --no-run.", returncode=2)
        library = _open(directory)
        selection = _selection(library, options["course"], options["lesson"])
        selection = replace(selection, root=directory.resolve() if directory and len(library.roots) > 1 else None)
        try:
            with nullcontext() if no_run else self._runner() as runner:
                if runner and options["update_replies"]:
                    for path in update_replies(
                        [each.directory for each in selected_lessons(library, selection)], runner
                    ):
                        self._note(f"Wrote replies into {short_path(path)}")
                    library = _open(directory)
                problems = check_library(library, runner, selection, mutants=options["mutants"])
        except SandboxUnavailableError as error:
            raise CommandError(f"The sandbox is unavailable: {error} --no-run checks the rest.", returncode=2) from None
        directories = {folder.directory for folder in selected_lessons(library, selection)}
        lessons = [lesson for lesson in library.lessons if lesson.directory in directories]
        with translation.override(language):
            self.stdout.write(_as_json(lessons, problems) if as_json else _as_text(lessons, problems))
        if has_errors(problems):
            sys.exit(1)

    @contextmanager
    def _runner(self) -> Iterator[Runner]:
        lock = threading.Lock()

        @cache
        def start() -> Pool:
            return stack.enter_context(
                Pool(ensure_runtime(settings.CACHE_DIR, self._note), size=cpu_count(), fork=settings.SANDBOX_FORK)
            )

        def pool() -> Pool:
            with lock:
                return start()

        with ExitStack() as stack:
            runner = Runner(pool, settings.CACHE_DIR)
            yield runner
            runner.sweep()

    def _note(self, message: str) -> None:
        self.stderr.write(message, style_func=str)


def _open(directory: Path | None) -> Library:
    """An extra folder is read together with the site's other lessons, to which it may link."""
    alone = directory if directory and directory.resolve() not in settings.EXTRA_LESSONS else None
    root, *extra_roots = [alone] if alone else [Path(settings.LESSONS_DIR), *settings.EXTRA_LESSONS]
    for each in (root, *extra_roots):
        if not each.is_dir():
            raise CommandError(f"{each} is not a folder. Name the one that holds the courses.", returncode=2)
        if page_files(each):
            message = f"{each} is one course or lesson. Name the folder of all courses, and use --course or --lesson."
            raise CommandError(message, returncode=2)
    return Library(root, extra_roots, () if alone else settings.HIDDEN_COURSES)


def _selection(library: Library, courses: list[str], lessons: list[str]) -> Selection:
    for name in courses:
        if not any(Selection(courses=[name]).has_course(folder.course) for folder, _lessons in library.folders()):
            choices = ", ".join(folder.course.id for folder, _lessons in library.folders())
            raise CommandError(f"There is no course `{name}`. The courses are: {choices}.", returncode=2)
    for name in lessons:
        if not selected_lessons(library, Selection(lessons=[name])):
            raise CommandError(f"There is no lesson `{name}`. Give its id, or its folder's name.", returncode=2)
    return Selection(courses, lessons)


def _as_json(lessons: Sequence[Lesson], problems: Sequence[Problem]) -> str:
    courses: dict[str, list[dict[str, Any]]] = {}
    for lesson in lessons:
        courses.setdefault(lesson.course_id, []).append(
            {
                "id": lesson.id,
                "languages": list(lesson.pages),
                "questions": len(lesson.page("en").questions),
                "exercise": lesson.exercise is not None,
            }
        )
    report = {
        "courses": [{"id": course_id, "lessons": own} for course_id, own in courses.items()],
        "problems": [
            {"file": short_path(each.file), "line": each.line, "severity": each.severity, "message": each.message}
            for each in problems
        ],
    }
    return json.dumps(report, indent=2)


def _as_text(lessons: Sequence[Lesson], problems: Sequence[Problem]) -> str:
    errors = sum(problem.severity == "error" for problem in problems)
    warnings = len(problems) - errors
    summary = _("Checked %(lessons)s, %(errors)s, %(warnings)s.") % {
        "lessons": ngettext("%(count)s lesson", "%(count)s lessons", len(lessons)) % {"count": len(lessons)},
        "errors": ngettext("%(count)s error", "%(count)s errors", errors) % {"count": errors},
        "warnings": ngettext("%(count)s warning", "%(count)s warnings", warnings) % {"count": warnings},
    }
    return "\n".join([*map(problem_line, problems), summary])
