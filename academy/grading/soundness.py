"""Tells a learner's failure from a broken exercise, by checking the exercise's own solution."""

import logging
import threading

from academy.content.records import ExerciseFiles
from academy.grading.records import Exercise
from academy.grading.service import check
from academy.grading.verdict import Verdict

logger = logging.getLogger(__name__)

# The digests of the exercises that have been seen to work in this process.
_sound_exercises: set[str] = set()
_trying_solution = threading.Lock()


def failure_of_solution(exercise: Exercise, verdict: Verdict, *, ticket: str | None = None) -> Verdict | None:
    """None if `verdict` stands. Otherwise the solution's own verdict, which is "failed" or "unavailable"."""
    files = exercise.files
    if verdict.passed:
        _sound_exercises.add(files.digest)
    if not verdict.counts or not _may_be_ours(verdict, files) or files.digest in _sound_exercises:
        return None
    # Lock, so that a class that fails together runs the solution once.
    with _trying_solution:
        if files.digest in _sound_exercises:
            return None
        own = check(exercise, files.solution, ticket=ticket)
        if own.status == "unavailable":
            return own
        if _may_be_ours(own, files):
            logger.error("The solution in %s fails: %s", files.directory, own.signature)
            return own
        _sound_exercises.add(files.digest)
        return None


def _may_be_ours(verdict: Verdict, files: ExerciseFiles) -> bool:
    """A broken support file can cause any failure, and is ruled out only by the solution's passing."""
    has_crashed = verdict.fault or any(each.fault for each in verdict.failures)
    return verdict.status == "failed" and bool(has_crashed or files.support or files.servers)
