"""What goes wrong in one lesson: failing Checks by behaviour and by scenario, and first answers by choice."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Max
from pyroaring import BitMap

from academy.content.text import Text
from academy.grading.verdict import Verdict
from academy.progress.attempts import failing_scenario_ids
from academy.progress.models import Attempt, AttemptDetail
from academy.progress.summaries.facts import Kind
from academy.reports.figures.counting import Share
from academy.reports.scope import Scope

MOST_BEHAVIOURS = 10


class Behaviour(NamedTuple):
    signature: str
    checks: Share
    learners: int
    # An attempt that behaved so, from among the newest learners', and what they were told.
    example_id: int
    feedback: Text


@dataclass(frozen=True)
class Failures:
    behaviours: list[Behaviour]
    # Most failed first.
    scenarios: list[tuple[str, Share]]


def failures_in(scope: Scope, lesson_id: str) -> Failures:
    checks: Counter[str] = Counter()
    learners: dict[str, BitMap] = {}
    for fact, members in scope.sets(Kind.FAILED, lesson_ids=[lesson_id]):
        # Whoever failed three times in one way is in three sets.
        checks[fact.detail] += len(members)
        if fact.subject == "1":
            learners[fact.detail] = members
    signatures = sorted(learners, key=lambda signature: (-len(learners[signature]), -checks[signature], signature))
    total = checks.total()
    scenarios: Counter[str] = Counter()
    for signature in signatures:
        scenarios.update(dict.fromkeys(failing_scenario_ids(signature), checks[signature]))

    common = signatures[:MOST_BEHAVIOURS]
    examples = _examples(lesson_id, [learners[signature].max() for signature in common])
    stored = AttemptDetail.objects.filter(pk__in=[examples.get(signature) for signature in common])
    feedback = {pk: _first_complaint(verdict) for pk, verdict in stored.values_list("pk", "verdict")}
    return Failures(
        [
            Behaviour(
                signature, Share(checks[signature], total), len(learners[signature]), pk, feedback.get(pk, Text())
            )
            for signature in common
            # Its author may have deleted their account a moment ago.
            if (pk := examples.get(signature))
        ],
        [(scenario_id, Share(count, total)) for scenario_id, count in scenarios.most_common()],
    )


def first_answers_in(scope: Scope, lesson_id: str) -> dict[str, Counter[tuple[str, ...]]]:
    """By question id, how many learners first gave each answer."""
    found: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for fact, learners in scope.sets(Kind.CHOSE, lesson_ids=[lesson_id]):
        found[fact.subject][tuple(json.loads(fact.detail))] = len(learners)
    return dict(found)


def _examples(lesson_id: str, user_ids: list[int]) -> dict[str, int]:
    """By signature, the latest of these learners' failures."""
    failed = Attempt.objects.filter(user__in=user_ids, lesson_id=lesson_id, passed=False, practice=False)
    return dict(failed.values_list("signature").annotate(Max("pk")))


def _first_complaint(stored: dict[str, Any]) -> Text:
    verdict = Verdict.from_json(stored)
    if verdict.failures:
        return verdict.failures[0].message
    return verdict.fault.message if verdict.fault else Text()
