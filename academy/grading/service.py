"""Run and Check: from an exercise and a learner's code to a verdict."""

import logging
from collections.abc import Sequence
from random import Random

from academy.grading.faults import MAX_SOURCE_BYTES, inspect_source
from academy.grading.messages import say
from academy.grading.records import Exercise
from academy.grading.trials import TrialSet, refused
from academy.grading.verdict import Fault, Verdict
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.scheduler import Scheduler
from academy.sandbox.shared import shared_pool
from academy.sandbox.transcripts import Transcript

__all__ = ["MAX_SOURCE_BYTES", "check", "judge_run", "run_visible", "visible_job"]

logger = logging.getLogger(__name__)


def check(
    exercise: Exercise,
    source: str,
    *,
    pool: Scheduler | None = None,
    ticket: str | None = None,
    seed: int | None = None,
) -> Verdict:
    """The server's word: the visible scenarios, and hidden variants with freshly drawn values."""
    return _run(exercise, source, Random(seed), pool, ticket)


def run_visible(
    exercise: Exercise, source: str, *, pool: Scheduler | None = None, ticket: str | None = None
) -> Verdict:
    return _run(exercise, source, None, pool, ticket)


def visible_job(exercise: Exercise, source: str = "") -> Job:
    """The job for a browser to run. It is the same each time, so nothing need be kept until `judge_run`."""
    return TrialSet(exercise, source, None).job


def judge_run(exercise: Exercise, source: str, transcripts: Sequence[Transcript]) -> Verdict:
    """Judge what a browser says happened. It cannot be believed, so the verdict must earn nothing."""
    if fault := inspect_source(source):
        return refused(exercise, fault)
    return TrialSet(exercise, source, None).verdict(transcripts)


def _run(exercise: Exercise, source: str, random: Random | None, pool: Scheduler | None, ticket: str | None) -> Verdict:
    if fault := inspect_source(source):
        return refused(exercise, fault)
    try:
        trials = TrialSet(exercise, source, random)
    except Exception:
        logger.exception("The scenarios in %s could not be planned", exercise.files.directory)
        return _ours("unavailable")
    try:
        return trials.verdict((pool or shared_pool()).run(trials.job, ticket=ticket))
    except SandboxBusyError:
        return _ours("busy")
    except SandboxUnavailableError as error:
        logger.error("The sandbox is unavailable: %s", error)
        return _ours("unavailable")


def _ours(code: str) -> Verdict:
    return Verdict("unavailable", fault=Fault(code, say(code)), counts=False)
