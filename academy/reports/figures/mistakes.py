"""What goes wrong in one lesson: failing Checks by behaviour and by scenario, and first answers by choice."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Count, Max

from academy.content.text import Text
from academy.grading.verdict import Verdict
from academy.progress.attempts import failing_scenario_ids
from academy.progress.models import Answer, Attempt, AttemptDetail
from academy.reports.figures.counting import Share
from academy.reports.scope import Scope

MOST_BEHAVIOURS = 10


class Behaviour(NamedTuple):
    signature: str
    checks: Share
    learners: int
    # The latest attempt that behaved so, and what its author was told.
    example_id: int
    feedback: Text


@dataclass(frozen=True)
class Failures:
    behaviours: list[Behaviour]
    # Most failed first.
    scenarios: list[tuple[str, Share]]


def failures_in(scope: Scope, lesson_id: str) -> Failures:
    failed = scope.work(Attempt.objects.filter(passed=False, practice=False), [lesson_id])
    counted = failed.values_list("signature").annotate(
        checks=Count("pk"), learners=Count("user", distinct=True), latest=Max("pk")
    )
    groups = list(counted.order_by("-learners", "-checks", "signature"))
    total = sum(checks for _signature, checks, _learners, _latest in groups)
    scenarios: Counter[str] = Counter()
    for signature, checks, _learners, _latest in groups:
        scenarios.update(dict.fromkeys(failing_scenario_ids(signature), checks))

    common = groups[:MOST_BEHAVIOURS]
    examples = AttemptDetail.objects.filter(pk__in=[latest for *_rest, latest in common])
    feedback = {pk: _first_complaint(verdict) for pk, verdict in examples.values_list("pk", "verdict")}
    return Failures(
        [
            Behaviour(signature, Share(checks, total), learners, latest, feedback.get(latest, Text()))
            for signature, checks, learners, latest in common
        ],
        [(scenario_id, Share(checks, total)) for scenario_id, checks in scenarios.most_common()],
    )


def first_answers_in(scope: Scope, lesson_id: str) -> dict[str, Counter[tuple[str, ...]]]:
    """By question id, how many learners first gave each answer."""
    answers = scope.work(Answer.objects.filter(first=True), [lesson_id])
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for question_id, chosen, count in answers.values_list("question_id", "chosen").annotate(Count("pk")):
        found[question_id][tuple(chosen)] += count
    return dict(found)


def _first_complaint(stored: dict[str, Any]) -> Text:
    verdict = Verdict.from_json(stored)
    if verdict.failures:
        return verdict.failures[0].message
    return verdict.fault.message if verdict.fault else Text()
