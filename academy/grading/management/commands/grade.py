"""`academy grade`: a Check from the terminal."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from academy.content.languages import known_languages, offered_languages
from academy.content.library import current_library, lesson_for_command
from academy.grading.exercise import Exercise, ExerciseError, load_exercise
from academy.grading.management.terminal import printable, read_source
from academy.grading.messages import join, say
from academy.grading.service import check
from academy.grading.soundness import failure_of_solution
from academy.grading.verdict import Fault, ScenarioResult, Verdict

EXIT_CODES = {"passed": 0, "failed": 1, "unavailable": 2}
MARKS = {"passed": "PASS", "failed": "FAIL", "not_run": "SKIP"}


class Command(BaseCommand):
    help = "Check FILE against a lesson's exercise. Exit 0 passed, 1 failed, 2 could not check."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lesson_id", metavar="LESSON_ID")
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--json", action="store_true", dest="as_json", help="Print the verdict as JSON.")
        parser.add_argument(
            "--language",
            choices=known_languages(),
            default=offered_languages()[0],
            help="The language of the feedback.",
        )

    def handle(self, *, lesson_id: str, file: Path, as_json: bool, language: str, **options: Any) -> None:
        try:
            verdict = _verdict(_exercise(lesson_id), read_source(file))
        except CommandError as error:
            if as_json:
                self.stdout.write(json.dumps({"passed": False, "scenarios": [], "output": "", "error": str(error)}))
            raise
        if as_json:
            self.stdout.write(json.dumps(_as_json(verdict, language), indent=2))
        else:
            self.stdout.write(printable("\n".join(_as_lines(verdict, language))))
        if not verdict.passed:
            sys.exit(EXIT_CODES[verdict.status])


def _exercise(lesson_id: str) -> Exercise:
    lesson = lesson_for_command(lesson_id)
    if lesson is None or lesson.exercise is None:
        choices = ", ".join(each.id for each in current_library().lessons if each.exercise)
        raise CommandError(f"No lesson `{lesson_id}` has an exercise. These do: {choices}.", returncode=2)
    try:
        return load_exercise(lesson.exercise)
    except ExerciseError as error:
        raise CommandError(f"The exercise is broken:\n{error}", returncode=2) from None


def _verdict(exercise: Exercise, source: str) -> Verdict:
    verdict = check(exercise, source)
    failure = failure_of_solution(exercise, verdict)
    if failure and failure.status == "failed":
        # The scenarios are kept, since an author needs them to find what is broken.
        return Verdict("unavailable", verdict.scenarios, Fault("unavailable", say("solution-fails")), counts=False)
    return failure or verdict


def _message(result: ScenarioResult, language: str) -> str:
    parts = [say("in-a-variant")] if result.hidden else []
    parts.append(result.message)
    if result.fault and result.fault.message != result.message:
        parts.append(result.fault.message)
    return join(*parts).to(language)


def _as_json(verdict: Verdict, language: str) -> dict[str, Any]:
    scenarios = [
        {
            "id": result.id,
            "required": result.required,
            "passed": result.passed,
            "message": _message(result, language),
            "wire": [exchange.to_json() for exchange in result.wire],
        }
        for result in verdict.scenarios
    ]
    return {
        "passed": verdict.passed,
        "scenarios": scenarios,
        "output": "".join(result.output for result in verdict.scenarios),
        "error": verdict.fault.message.to(language) if verdict.fault else None,
    }


def _as_lines(verdict: Verdict, language: str) -> Iterator[str]:
    for result in verdict.scenarios:
        stretch = "" if result.required else f" ({say('stretch-goal').to(language)})"
        yield f"{MARKS[result.status]}  {result.id}: {result.title.to(language)}{stretch}"
        if result.status == "failed":
            yield f"      {_message(result, language)}"
            for exchange in result.wire:
                yield f"      -> {exchange.sent}\n      <- {exchange.received or ''}"
            yield f"      {say('expected', expects=result.expects, why=result.why).to(language)}"
        yield from (f"      | {line}" for line in result.output.splitlines()[:20])
    if verdict.fault:
        yield verdict.fault.message.to(language)
    if verdict.status != "unavailable":
        yield say(f"verdict-{verdict.status}").to(language)
