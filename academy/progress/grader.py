"""The one place where progress asks for a verdict."""

import hashlib
import logging
import threading
from functools import cache
from pathlib import Path

from django.utils.translation import gettext_noop

from academy.content.languages import in_every_language
from academy.content.records import ExerciseFiles
from academy.grading.exercise import ExerciseError, load_exercise
from academy.grading.records import Exercise
from academy.grading.service import check
from academy.grading.verdict import Fault, Verdict

logger = logging.getLogger(__name__)

_BROKEN_EXERCISE = gettext_noop(
    "Could not check: this exercise has a fault of ours. Your code is saved, and this cost you nothing."
)
# The digests of the exercises that have been seen to work in this process.
_sound_exercises: set[str] = set()
_trying_solution = threading.Lock()


def grade(files: ExerciseFiles, source: str, *, ticket: str | None = None) -> Verdict:
    try:
        exercise = load_exercise(files)
    except ExerciseError as error:
        logger.error("The exercise in %s cannot be loaded: %s", files.directory, error)
        return _broken_exercise()
    verdict = check(exercise, source, ticket=ticket)
    if verdict.passed:
        _sound_exercises.add(files.digest)
    elif verdict.counts and _may_be_ours(verdict, files) and files.digest not in _sound_exercises:
        return _fault_of_ours(exercise, ticket) or verdict
    return verdict


def edition(files: ExerciseFiles) -> str:
    """Changes whenever the same code might get another verdict: with the exercise, and with the grader itself."""
    return hashlib.sha256(files.digest.encode() + _own_code()).hexdigest()


def _fault_of_ours(exercise: Exercise, ticket: str | None) -> Verdict | None:
    files = exercise.files
    # Lock, so that a class that fails together runs the solution once.
    with _trying_solution:
        if files.digest in _sound_exercises:
            return None
        verdict = check(exercise, files.solution, ticket=ticket)
        if verdict.status == "unavailable":
            return verdict
        if _may_be_ours(verdict, files):
            logger.error("The solution in %s fails: %s", files.directory, verdict.signature)
            return _broken_exercise()
        _sound_exercises.add(files.digest)
        return None


def _may_be_ours(verdict: Verdict, files: ExerciseFiles) -> bool:
    """A broken support file can cause any failure, and is ruled out only by the solution's passing."""
    has_crashed = verdict.fault or any(each.fault for each in verdict.failures)
    return verdict.status == "failed" and bool(has_crashed or files.support or files.servers)


def _broken_exercise() -> Verdict:
    return Verdict("unavailable", fault=Fault("unavailable", in_every_language(_BROKEN_EXERCISE)), counts=False)


@cache
def _own_code() -> bytes:
    academy, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted([*academy.glob("grading/**/*"), *academy.glob("sandbox/**/*")]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.digest()
