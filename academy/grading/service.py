"""Run and Check: from an exercise and a learner's code to a verdict."""

import logging
from collections.abc import Sequence
from random import Random

from academy.grading.faults import FREE_FAULTS, MAX_SOURCE_BYTES, inspect_source
from academy.grading.messages import say
from academy.grading.records import Exercise
from academy.grading.trials import Trial, not_run, trials_for
from academy.grading.verdict import Fault, ScenarioResult, Verdict
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.jobs import Job
from academy.sandbox.pool import Pool
from academy.sandbox.shared import shared_pool
from academy.sandbox.transcripts import Transcript

__all__ = ["MAX_SOURCE_BYTES", "check", "judge_run", "run_visible", "visible_job"]

logger = logging.getLogger(__name__)


def check(
    exercise: Exercise, source: str, *, pool: Pool | None = None, ticket: str | None = None, seed: int | None = None
) -> Verdict:
    """The server's word: the visible scenarios, and hidden variants with freshly drawn values."""
    return _run(exercise, source, Random(seed), pool, ticket)


def run_visible(exercise: Exercise, source: str, *, pool: Pool | None = None, ticket: str | None = None) -> Verdict:
    return _run(exercise, source, None, pool, ticket)


def visible_job(exercise: Exercise, source: str = "") -> Job:
    """The job for a browser to run. It is the same each time, so nothing need be kept until `judge_run`."""
    return _Sitting(exercise, source, None).job


def judge_run(exercise: Exercise, source: str, transcripts: Sequence[Transcript]) -> Verdict:
    """Judge what a browser says happened. It cannot be believed, so the verdict must earn nothing."""
    if fault := inspect_source(source):
        return _refused(exercise, fault)
    return _Sitting(exercise, source, None).verdict(transcripts)


def _run(exercise: Exercise, source: str, random: Random | None, pool: Pool | None, ticket: str | None) -> Verdict:
    if fault := inspect_source(source):
        return _refused(exercise, fault)
    try:
        sitting = _Sitting(exercise, source, random)
    except Exception:
        logger.exception("The scenarios in %s could not be planned", exercise.files.directory)
        return _ours("unavailable")
    try:
        return sitting.verdict((pool or shared_pool()).run(sitting.job, ticket=ticket))
    except SandboxBusyError:
        return _ours("busy")
    except SandboxUnavailableError as error:
        logger.error("The sandbox is unavailable: %s", error)
        return _ours("unavailable")


def _refused(exercise: Exercise, fault: Fault) -> Verdict:
    return Verdict("failed", tuple(map(not_run, exercise.scenarios)), fault, counts=False)


def _ours(code: str) -> Verdict:
    return Verdict("unavailable", fault=Fault(code, say(code)), counts=False)


class _Sitting:
    """The trials of one Run or Check, and the job that carries them."""

    def __init__(self, exercise: Exercise, source: str, random: Random | None) -> None:
        self.exercise, self.source = exercise, source
        self.trials = trials_for(exercise, random)
        order = list(self.trials)
        if exercise.role == "tests" and random:
            # Or a test could tell the good server from the broken ones by counting its own runs.
            random.shuffle(order)
            order.sort(key=lambda trial: not trial.scenario.required)
        self.plan_ids: dict[Trial, str] = {trial: str(number) for number, trial in enumerate(order)}
        plans = tuple(trial.case.plan(plan_id) for trial, plan_id in self.plan_ids.items())
        self.job = Job(source, plans, exercise.role, exercise.files.support)

    def verdict(self, transcripts: Sequence[Transcript]) -> Verdict:
        given = {transcript.plan_id: transcript for transcript in transcripts}
        results = [
            trial.judge(given.get(self.plan_ids[trial], Transcript("", (), "not_run")), self.source)
            for trial in self.trials
        ]
        shown = tuple(_most_telling([r for r in results if r.id == each.id]) for each in self.exercise.scenarios)
        if all(result.passed for result in results if result.required):
            return Verdict("passed", shown)
        failures = [result for result in shown if result.required and result.status == "failed"]
        fault = next((result.fault for result in failures if result.fault), None)
        if fault and fault.code in FREE_FAULTS - {"threads"}:
            return _refused(self.exercise, fault)
        free = all(r.code == "unforeseen" or (r.fault and r.fault.code in FREE_FAULTS) for r in failures)
        return Verdict("failed", shown, fault, counts=not free)


def _most_telling(results: list[ScenarioResult]) -> ScenarioResult:
    """The first failure, or else the visible case, which comes first."""
    return next((result for result in results if result.status == "failed"), results[0])
