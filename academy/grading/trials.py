"""The runs that make up a Check, and the judging of each."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from academy.content.text import Text
from academy.grading.case import Case
from academy.grading.faults import FREE_FAULTS, UNREADABLE, authorization_fault, fault_in, stopping_fault
from academy.grading.messages import UnmetError, say
from academy.grading.records import Exercise, Scenario
from academy.grading.verdict import Exchange, Fault, ScenarioResult, Verdict, clipped
from academy.sandbox.jobs import Job
from academy.sandbox.transcripts import Transcript

logger = logging.getLogger(__name__)
# These say only that nothing came back. If the program stopped, that is the news.
_SILENCES = ("got-no_reply", "no-probe", "no-tests", "not-kept", "not-kept-match", "not-asked")
_MOST_EXCHANGES = 100


def _not_run(scenario: Scenario) -> ScenarioResult:
    return ScenarioResult(scenario.id, scenario.title, scenario.expects, scenario.why, scenario.required, "not_run")


def refused(exercise: Exercise, fault: Fault) -> Verdict:
    """The verdict on code that never ran."""
    return Verdict("failed", tuple(map(_not_run, exercise.scenarios)), fault, counts=False)


class Trial:
    """A scenario with its values drawn and its steps listed, waiting for a transcript."""

    def __init__(
        self, exercise: Exercise, scenario: Scenario, random: Random | None, shared: dict[str, Any], variant: int = 0
    ) -> None:
        self.scenario = scenario
        self.case = Case(
            random=random,
            messages=exercise.messages,
            servers=exercise.files.servers,
            shared=shared,
            setting=exercise.setting,
            variant=variant,
        )
        self._script = scenario.script(self.case)
        next(self._script)

    def judge(self, transcript: Transcript, source: str) -> ScenarioResult:
        if transcript.ending == "not_run":
            return replace(_not_run(self.scenario), message=say("not_run"))
        unmet = self._unmet(transcript)
        code, message = (unmet.code, self.case.explained(unmet.message)) if unmet else ("", Text())
        stopped = stopping_fault(transcript, source)
        # An exception on the way out, after every answer was given, takes nothing from those answers.
        killed = transcript.ending != "finished" or any(e.fatal and e.step is None for e in transcript.events)
        if stopped and (killed or code in _SILENCES):
            code, message = stopped.code, stopped.message
        return replace(
            _not_run(self.scenario),
            status="failed" if code else "passed",
            code=code,
            message=message,
            hidden=self.case.hidden,
            wire=tuple(map(clipped_exchange, self.case.wire[:_MOST_EXCHANGES])),
            output=clipped(self.case.output),
            log=clipped(self.case.log),
            fault=(stopped or self._cause(unmet, transcript)) if code else authorization_fault(transcript),
        )

    def _cause(self, unmet: UnmetError | None, transcript: Transcript) -> Fault | None:
        """An exception during some other call would only mislead."""
        steps = self.case.steps_of(unmet.call) if unmet else set()
        events = tuple(
            event for event in transcript.events if event.kind != "error" or not steps or event.step in steps
        )
        return fault_in(replace(transcript, events=events))

    def _unmet(self, transcript: Transcript) -> UnmetError | None:
        try:
            self.case.read(transcript)
            self.case.require_tools()
            next(self._script, None)
        except UnmetError as failure:
            return failure
        except Exception:
            # A scenario is its author's code reading a stranger's output. It must neither pass that nor take us down.
            logger.exception("Scenario %s could not judge a transcript", self.scenario.id)
            return UnmetError("unforeseen", say("unforeseen"))
        return None


def clipped_exchange(exchange: Exchange) -> Exchange:
    sent, received = clipped(exchange.sent), exchange.received and clipped(exchange.received)
    return replace(exchange, sent=sent, received=received, model_sees=clipped(exchange.model_sees))


def _trials_for(exercise: Exercise, random: Random | None) -> list[Trial]:
    """Without `random`, only the visible ones. Stretch goals go last, so that a kill in one cannot block a pass."""
    shared: dict[str, Any] = {}
    trials: list[Trial] = []
    for required in (True, False):
        scenarios = [scenario for scenario in exercise.scenarios if scenario.required == required]
        trials += [Trial(exercise, scenario, None, shared) for scenario in scenarios]
        if random:
            trials += [Trial(exercise, each, random, shared, n) for each in scenarios for n in range(each.variants)]
    return trials


class TrialSet:
    """The trials of one Run or Check, and the job that carries them."""

    def __init__(self, exercise: Exercise, source: str, random: Random | None) -> None:
        self.exercise, self.source = exercise, source
        self.trials = _trials_for(exercise, random)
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
        if fault and fault.code in UNREADABLE:
            return refused(self.exercise, fault)
        free = all(r.code == "unforeseen" or (r.fault and r.fault.code in FREE_FAULTS) for r in failures)
        return Verdict("failed", shown, fault, counts=not free)


def _most_telling(results: list[ScenarioResult]) -> ScenarioResult:
    """The first failure, or else the visible case, which comes first."""
    return next((result for result in results if result.status == "failed"), results[0])
