"""The runs that make up a Check, and the judging of each."""

import logging
from dataclasses import replace
from random import Random
from typing import Any

from academy.content.text import Text
from academy.grading.case import Case
from academy.grading.faults import fault_in, stopping_fault
from academy.grading.messages import UnmetError, say
from academy.grading.records import Exercise, Scenario
from academy.grading.verdict import ScenarioResult
from academy.sandbox.transcripts import Transcript

logger = logging.getLogger(__name__)
# These say only that nothing came back. If the program stopped, that is the news.
_SILENCES = ("got-no_reply", "no-probe", "no-tests")


def not_run(scenario: Scenario) -> ScenarioResult:
    return ScenarioResult(scenario.id, scenario.title, scenario.expects, scenario.why, scenario.required, "not_run")


class Trial:
    """A scenario with its values drawn and its steps listed, waiting for a transcript."""

    def __init__(self, exercise: Exercise, scenario: Scenario, random: Random | None, shared: dict[str, Any]) -> None:
        self.scenario = scenario
        self.case = Case(random=random, messages=exercise.messages, servers=exercise.files.servers, shared=shared)
        self._script = scenario.script(self.case)
        next(self._script)

    def judge(self, transcript: Transcript, source: str) -> ScenarioResult:
        if transcript.ending == "not_run":
            return replace(not_run(self.scenario), message=say("not_run"))
        code, message = self._unmet(transcript)
        stopped = stopping_fault(transcript, source)
        # An exception on the way out, after every answer was given, takes nothing from those answers.
        killed = transcript.ending != "finished" or any(e.fatal and e.step is None for e in transcript.events)
        if stopped and (killed or code in _SILENCES):
            code, message = stopped.code, stopped.message
        return replace(
            not_run(self.scenario),
            status="failed" if code else "passed",
            code=code,
            message=message,
            hidden=self.case.hidden,
            wire=tuple(self.case.wire),
            output=self.case.output,
            log=self.case.log,
            fault=fault_in(transcript, source) if code else None,
        )

    def _unmet(self, transcript: Transcript) -> tuple[str, Text]:
        try:
            self.case.read(transcript)
            self.case.require_tools()
            next(self._script, None)
        except UnmetError as failure:
            return failure.code, failure.message
        except Exception:
            # A scenario is its author's code reading a stranger's output. It must neither pass that nor take us down.
            logger.exception("Scenario %s could not judge a transcript", self.scenario.id)
            return "unforeseen", say("unforeseen")
        return "", Text()


def trials_for(exercise: Exercise, random: Random | None) -> list[Trial]:
    """Without `random`, only the visible ones. Stretch goals go last, so that a kill in one cannot block a pass."""
    shared: dict[str, Any] = {}
    trials: list[Trial] = []
    for required in (True, False):
        scenarios = [scenario for scenario in exercise.scenarios if scenario.required == required]
        trials += [Trial(exercise, scenario, None, shared) for scenario in scenarios]
        if random:
            trials += [Trial(exercise, each, random, shared) for each in scenarios for _ in range(each.variants)]
    return trials
