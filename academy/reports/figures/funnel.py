"""How far learners get through one course."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from pyroaring import BitMap

from academy.progress.models import LatestWork
from academy.progress.summaries.facts import Kind
from academy.reports.idsets import ids_in
from academy.reports.scope import Scope

IDLE = timedelta(days=7)


class Step(NamedTuple):
    lesson_id: str
    started: int
    completed: int
    stopped: int


@dataclass(frozen=True)
class Funnel:
    steps: list[Step]
    started: int
    finished: int

    @property
    def stopped(self) -> int:
        return sum(step.stopped for step in self.steps)

    @property
    def under_way(self) -> int:
        return self.started - self.finished - self.stopped

    @property
    def worst(self) -> Step | None:
        """The lesson at which most learners stopped, or the earliest of several."""
        return max(self.steps, key=lambda step: step.stopped) if self.stopped else None


def funnel_of(scope: Scope) -> Funnel:
    ids = scope.lesson_ids
    started: defaultdict[str, BitMap] = defaultdict(BitMap)
    completed: defaultdict[str, BitMap] = defaultdict(BitMap)
    for fact, learners in scope.sets(Kind.STARTED, Kind.COMPLETED):
        (started if fact.kind == Kind.STARTED else completed)[fact.lesson_id] = learners
    everyone = BitMap().union(*started.values())
    finished = everyone.intersection(*(completed[lesson_id] for lesson_id in ids))
    recent = LatestWork.objects.filter(lesson_id__in=ids, worked_at__gte=scope.now - IDLE)

    # From the last lesson back, so that each learner who stopped is counted at the furthest that they started.
    stopped = everyone - finished - ids_in(recent, "user")
    steps = []
    for lesson_id in reversed(ids):
        here = started[lesson_id]
        steps.append(Step(lesson_id, len(here), len(completed[lesson_id]), len(stopped & here)))
        stopped -= here
    return Funnel(steps[::-1], started=len(everyone), finished=len(finished))
