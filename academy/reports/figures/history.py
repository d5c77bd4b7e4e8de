"""One learner's work: everything in order, and a summary of each lesson."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, NamedTuple

from django.db.models import BooleanField, Count, F, Max, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast

from academy.accounts.models import User
from academy.progress.models import Answer, Attempt, Completion, HintUse, ProblemReport, SolutionReveal
from academy.progress.streaks import local_date


class Event(NamedTuple):
    at: datetime
    # Settles the order of two events of one instant, such as a pass and the completion that it brings.
    rank: int
    kind: str
    lesson_id: str
    row_id: int
    succeeded: bool
    detail: str


@dataclass
class Effort:
    lesson_id: str
    completed_on: date | None = None
    checks: int = 0
    failed: int = 0
    hints: int = 0
    saw_solution: bool = False
    latest_attempt_id: int | None = None


def timeline_of(learner: User, *, lesson_id: str = "", checks_only: bool = False) -> QuerySet[Any, Any]:
    """Newest first. Each row holds the fields of an Event."""
    no, blank = Value(False), Value("")
    sources: list[tuple[str, Any, Any, Any]] = [
        ("check", Attempt, F("passed"), F("signature")),
        ("answer", Answer, F("correct"), F("question_id")),
        ("hint", HintUse, no, F("number")),
        ("solution", SolutionReveal, no, blank),
        ("problem", ProblemReport, no, F("message")),
        ("completion", Completion, no, blank),
    ]
    where = Q(user=learner, lesson_id=lesson_id) if lesson_id else Q(user=learner)
    first, *rest = (
        model.objects.filter(where)
        .annotate(at=F("created_at"), rank=Value(rank), kind=Value(kind), lesson=F("lesson_id"), row=F("pk"))
        .annotate(succeeded=Cast(succeeded, BooleanField()), text=Cast(detail, TextField()))
        .values_list("at", "rank", "kind", "lesson", "row", "succeeded", "text")
        for rank, (kind, model, succeeded, detail) in enumerate(sources[:1] if checks_only else sources)
    )
    events: QuerySet[Any, Any] = first.union(*rest, all=True) if rest else first
    return events.order_by("-at", "-rank", "-row")


def efforts_of(learner: User) -> dict[str, Effort]:
    """By lesson id, for each lesson in which the learner has done anything."""
    found: dict[str, Effort] = {}

    def effort(lesson_id: str) -> Effort:
        return found.setdefault(lesson_id, Effort(lesson_id))

    checks = learner.attempts.values_list("lesson_id").annotate(
        checks=Count("pk"), failed=Count("pk", filter=Q(passed=False)), latest=Max("pk")
    )
    for lesson_id, count, failed, latest in checks:
        found[lesson_id] = Effort(lesson_id, checks=count, failed=failed, latest_attempt_id=latest)
    for lesson_id, moment in learner.completions.values_list("lesson_id", "created_at"):
        effort(lesson_id).completed_on = local_date(moment, learner.time_zone)
    for lesson_id, count in learner.hint_uses.values_list("lesson_id").annotate(Count("pk")):
        effort(lesson_id).hints = count
    for lesson_id in learner.reveals.values_list("lesson_id", flat=True):
        effort(lesson_id).saw_solution = True
    for lesson_id in learner.answers.values_list("lesson_id", flat=True).distinct():
        effort(lesson_id)
    return found
