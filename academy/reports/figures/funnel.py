"""How far learners get through one course."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, Q, QuerySet, Value, When

from academy.accounts.models import User
from academy.progress.models import Answer, Attempt, Completion
from academy.reports.figures.counting import count_by, count_by_highest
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
    completions = scope.work(Completion.objects.all())
    # Whoever has any check or answer has one of these, and they are far fewer.
    checks = scope.work(Attempt.objects.filter(Q(ordinal=1) | Q(ordinal=None)))
    work: list[QuerySet[Any]] = [completions, checks, scope.work(Answer.objects.filter(first=True))]
    place = Case(*(When(lesson_id=lesson_id, then=index) for index, lesson_id in enumerate(ids)), default=0)
    places = [rows.values(learner=F("user"), place=place) for rows in work]
    reached = places[0].union(*places[1:])
    started = count_by(reached, "place")
    completed = dict(completions.values_list("lesson_id").annotate(Count("pk")))

    # Whoever has finished or is still at work is given a place beyond the last lesson, which becomes their furthest.
    finishers = completions.values("user").annotate(done=Count("pk")).filter(done=len(ids)).values("user")
    recent = [
        scope.work(model._default_manager.filter(created_at__gte=scope.now - IDLE), dated=model is not Completion)
        for model in (Completion, Attempt, Answer)
    ]
    beyond: list[QuerySet[Any, Any]] = [rows.values(learner=F("user"), place=Value(len(ids))) for rows in recent]
    beyond.append(User.objects.filter(pk__in=finishers).values(learner=F("pk"), place=Value(len(ids) + 1)))
    furthest = count_by_highest(places[0].union(*places[1:], *beyond, all=True), "place", per="learner")
    steps = [
        Step(lesson_id, started.get(index, 0), completed.get(lesson_id, 0), furthest.get(index, 0))
        for index, lesson_id in enumerate(ids)
    ]
    return Funnel(steps, started=sum(furthest.values()), finished=furthest.get(len(ids) + 1, 0))
