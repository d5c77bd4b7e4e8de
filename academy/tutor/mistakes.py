"""Finds the known wrong answer that an attempt behaves like. Source text is never compared."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from django.core.cache import cache

from academy.content.text import Text
from academy.grading import service
from academy.grading.exercise import Exercise
from academy.grading.verdict import ScenarioResult, Verdict

_LEAST_OVERLAP = 0.5
# Any fixed value will do: it makes a wrong answer's verdict the same on every node.
_SEED = 1
_KEEP_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True)
class KnownMistake:
    name: str
    # The scenario that catches it.
    fails: str
    feedback: Text
    verdict: Verdict


@dataclass(frozen=True)
class Likeness:
    mistake: KnownMistake
    # Whether the two fail the same scenarios in the same way.
    exact: bool


def known_mistakes(exercise: Exercise, like: Verdict, *, patience: float = 8) -> list[KnownMistake]:
    """The wrong answers that could resemble this verdict, each with its own.

    A wrong answer is run when it is first needed. None is started after `patience` seconds, or once the sandbox has
    refused one, and the next question carries on from there.
    """
    failed = {scenario.id for scenario in like.scenarios if scenario.status == "failed"}
    deadline = time.monotonic() + patience
    found = []
    for wrong in exercise.wrong_answers:
        if wrong.fails not in failed:
            continue
        key = f"tutor:mistake:{exercise.files.digest}:{wrong.name.encode().hex()}"
        stored = cache.get(key)
        if stored is None and time.monotonic() < deadline:
            verdict = service.check(exercise, wrong.source, seed=_SEED)
            if verdict.status == "unavailable":
                deadline = 0
            else:
                stored = verdict.to_json()
                cache.set(key, stored, _KEEP_SECONDS)
        if stored is not None:
            found.append(KnownMistake(wrong.name, wrong.fails, wrong.feedback, Verdict.from_json(stored)))
    return found


def closest_mistake(verdict: Verdict, mistakes: Sequence[KnownMistake], *, checked: bool) -> Likeness | None:
    """`checked` says that the verdict is a Check's. A Run has no hidden variants, so it is compared without them."""
    mine = _symptoms(verdict, with_hidden=checked)
    ranked = []
    for mistake in mistakes:
        theirs = _symptoms(mistake.verdict, with_hidden=checked)
        shared = mine & theirs
        overlap = len(shared) / len(mine | theirs) if shared else 0
        if overlap >= _LEAST_OVERLAP and any(symptom.scenario == mistake.fails for symptom in shared):
            replies = SequenceMatcher(None, _replies(verdict), _replies(mistake.verdict)).ratio()
            ranked.append((overlap, replies, mistake))
    if not ranked:
        return None
    overlap, _, mistake = max(ranked, key=lambda entry: entry[:2])
    return Likeness(mistake, exact=overlap == 1)


@dataclass(frozen=True)
class _Symptom:
    scenario: str
    code: str
    # A KeyError and a ValueError both crash a tool, and come from different mistakes.
    exception: str
    hidden: bool


def _symptoms(verdict: Verdict, *, with_hidden: bool) -> set[_Symptom]:
    return {
        _Symptom(scenario.id, scenario.code, _exception(scenario), scenario.hidden)
        for scenario in verdict.scenarios
        if scenario.status == "failed" and (with_hidden or not scenario.hidden)
    }


def _exception(scenario: ScenarioResult) -> str:
    named = re.search(r"`(\w+)", scenario.fault.message.en) if scenario.fault else None
    return named[1] if named else ""


def _replies(verdict: Verdict) -> list[str]:
    """The words that came back in visible scenarios, to tell apart two mistakes with the same symptoms."""
    visible = (scenario for scenario in verdict.scenarios if not scenario.hidden)
    replies = (exchange.model_sees or exchange.received or "" for scenario in visible for exchange in scenario.wire)
    return [word for reply in replies for word in reply[:300].split()][:500]
