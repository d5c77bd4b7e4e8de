"""The one place where progress asks for a verdict."""

import hashlib
import logging
from functools import cache
from pathlib import Path

from django.utils.translation import gettext_noop

from academy.content.languages import in_every_language
from academy.content.records import ExerciseFiles
from academy.grading.exercise import ExerciseError, load_exercise
from academy.grading.service import check
from academy.grading.soundness import failure_of_solution
from academy.grading.verdict import Fault, Verdict

logger = logging.getLogger(__name__)

_BROKEN_EXERCISE = gettext_noop(
    "Could not check: this exercise has a fault of ours. Your code is saved, and this cost you nothing."
)


def grade(files: ExerciseFiles, source: str, *, ticket: str | None = None) -> Verdict:
    try:
        exercise = load_exercise(files)
    except ExerciseError as error:
        logger.error("The exercise in %s cannot be loaded: %s", files.directory, error)
        return _broken_exercise()
    verdict = check(exercise, source, ticket=ticket)
    if failure := failure_of_solution(exercise, verdict, ticket=ticket):
        return failure if failure.status == "unavailable" else _broken_exercise()
    return verdict


def edition(files: ExerciseFiles) -> str:
    """Changes whenever the same code might get another verdict: with the exercise, and with the grader itself."""
    return hashlib.sha256(files.digest.encode() + _own_code()).hexdigest()


def _broken_exercise() -> Verdict:
    return Verdict("unavailable", fault=Fault("unavailable", in_every_language(_BROKEN_EXERCISE)), counts=False)


@cache
def _own_code() -> bytes:
    academy, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted([*academy.glob("grading/**/*"), *academy.glob("sandbox/**/*")]):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.digest()
