"""The course funnel: how far learners get through one course."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from academy.progress.models import Answer, Attempt, Completion
from academy.reports import cells
from academy.reports.charts import stacked_bar
from academy.reports.exports import page_or_export
from academy.reports.filters import FunnelFilter, filtered_report
from academy.reports.scope import Scope
from academy.reports.shares import Share
from academy.reports.tables import Column, Table, number, share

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


@filtered_report(FunnelFilter)
def funnel(request: HttpRequest, form: FunnelFilter) -> HttpResponseBase:
    scope = form.scope()
    figures = funnel_of(scope)
    bars = [
        {
            "step": step,
            "title": cells.lesson_title(scope.library, step.lesson_id),
            "url": cells.lesson_url(step.lesson_id, scope.cohort),
            "bar": stacked_bar([step.completed, step.started - step.completed], figures.started),
            "is_worst": step == figures.worst,
        }
        for step in figures.steps
    ]
    context = {"form": form, "scope": scope, "funnel": figures, "bars": bars}
    return page_or_export(request, "reports/funnel.html", context, _table(scope, figures))


def funnel_of(scope: Scope) -> Funnel:
    ids = scope.lesson_ids
    completions = Completion.objects.all()
    work: list[QuerySet[Any]] = [completions, Attempt.objects.all(), Answer.objects.all()]
    work = [scope.theirs(rows.filter(lesson_id__in=ids)) for rows in work]
    started = _learners_by_lesson(work)
    completed = _learners_by_lesson(work[:1])
    recent = _learners_by_lesson([rows.filter(created_at__gte=scope.now - IDLE) for rows in work])
    everyone: set[int] = set().union(*started.values())
    finished = everyone.intersection(*(completed[lesson_id] for lesson_id in ids))

    # From the last lesson back, so that each learner who stopped is counted at the furthest that they started.
    stopped = everyone.difference(finished, *recent.values())
    steps = []
    for lesson_id in reversed(ids):
        here = started[lesson_id]
        steps.append(Step(lesson_id, len(here), len(completed[lesson_id]), len(stopped & here)))
        stopped -= here
    return Funnel(steps[::-1], started=len(everyone), finished=len(finished))


def _learners_by_lesson(work: list[QuerySet[Any]]) -> defaultdict[str, set[int]]:
    first, *rest = (rows.values_list("lesson_id", "user").distinct() for rows in work)
    found: defaultdict[str, set[int]] = defaultdict(set)
    for lesson_id, user in first.union(*rest):
        found[lesson_id].add(user)
    return found


def _table(scope: Scope, figures: Funnel) -> Table[Step]:
    columns: list[Column[Step]] = [
        cells.lesson_column(scope.library, lambda step: step.lesson_id, scope.cohort),
        number(
            _("Started"),
            lambda step: step.started,
            _("Learners who checked code, answered a question or completed the lesson."),
        ),
        share(
            _("Completed"),
            lambda step: Share(step.completed, step.started),
            _("Of those who started the lesson, those who completed it."),
        ),
        number(
            _("Stopped here"),
            lambda step: step.stopped,
            _("Learners who have stopped, counted at the furthest lesson that they started."),
        ),
    ]
    return Table("funnel", _("Course funnel"), columns, figures.steps)
