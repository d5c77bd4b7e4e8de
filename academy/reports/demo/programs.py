"""The code that simulated learners send, with the verdict that the real grader gives each program."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import dropwhile

from django.conf import settings

from academy.content.records import ExerciseFiles
from academy.grading.exercise import ExerciseError, load_exercise
from academy.grading.service import check
from academy.grading.verdict import Verdict


class DemoError(Exception):
    """Its message tells the person what to do."""


@dataclass(frozen=True)
class Programs:
    starter: str
    mistakes: list[str]
    solution: str
    verdicts: dict[str, Verdict]


def graded_programs(files: ExerciseFiles) -> Programs:
    try:
        exercise = load_exercise(files)
    except ExerciseError as error:
        raise DemoError(f"An exercise cannot be loaded:\n{error}") from None
    # A learner would not have written the comment at the top, which names the mistake.
    mistakes = [_without_header(wrong.source) for wrong in exercise.wrong_answers]
    sources = [files.starter, *mistakes, files.solution]
    with ThreadPoolExecutor(settings.SANDBOX_POOL_SIZE) as threads:
        verdicts = list(threads.map(lambda source: check(exercise, source, seed=0), sources))
    for verdict in verdicts:
        if verdict.status == "unavailable":
            raise DemoError(f"The exercise in {files.directory} could not be graded. `academy doctor` may say why.")
    return Programs(files.starter, mistakes, files.solution, dict(zip(sources, verdicts, strict=True)))


def _without_header(source: str) -> str:
    lines = source.splitlines(keepends=True)
    return "".join(dropwhile(lambda line: line.startswith("#") or not line.strip(), lines))
