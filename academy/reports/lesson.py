"""One lesson's report: how its Checks fail, its hints, its questions and its open problem reports."""

from collections import Counter
from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count, Max
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from academy.accounts.roles import current_user, is_admin, role_required
from academy.accounts.submissions import idempotent
from academy.content.library import current_library
from academy.content.records import Lesson
from academy.content.text import Text
from academy.grading.verdict import Verdict
from academy.progress.attempts import failing_scenario_ids
from academy.progress.models import Attempt, AttemptDetail, ProblemReport
from academy.progress.problems import resolve_report
from academy.reports import cells
from academy.reports.charts import column_chart
from academy.reports.exports import page_or_export
from academy.reports.filters import CohortFilter, filtered_report
from academy.reports.first_answers import first_answers_in, question_tables
from academy.reports.lesson_health import Health, findings_of, health_columns, problems_in, ranked_health
from academy.reports.scope import Scope
from academy.reports.shares import Share
from academy.reports.tables import Column, Table, number, share

MOST_BEHAVIOURS = 10
_LAST_BAND = 6
_PROBLEMS_PER_PAGE = 20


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


@filtered_report(CohortFilter)
def lesson(request: HttpRequest, form: CohortFilter, lesson_id: str) -> HttpResponseBase:
    scope = form.scope()
    found = scope.library.lesson(lesson_id)
    if found is None:
        raise Http404
    [health] = ranked_health(scope, [found.id])
    failures = failures_in(scope, found.id)
    questions = question_tables(found, health, first_answers_in(scope, found.id))
    passes = _passes(health)
    context = {
        "form": form,
        "scope": scope,
        "lesson": found,
        "course": scope.library.course(found.course_id),
        "findings": findings_of(scope, health),
        "figures": [(column, column.value(health)) for column in health_columns()],
        "passes_chart": column_chart(passes.title, list(passes.source)),
        "questions": questions,
    }
    tables: list[Table[Any]] = [
        passes,
        _scenarios(found, failures.scenarios),
        _behaviours(found, failures.behaviours),
        _help(found, health),
        _problems(request, scope, found),
        *(question.table for question in questions),
    ]
    return page_or_export(request, "reports/lesson.html", context, *tables)


@role_required("admin")
@require_POST
@idempotent("A report that is resolved stays as it is.")
def resolve_problem(request: HttpRequest, report_id: int) -> HttpResponse:
    report = get_object_or_404(ProblemReport, pk=report_id)
    resolve_report(report, by=current_user(request), now=timezone.now())
    messages.success(request, _("The problem is marked as resolved."))
    still_there = current_library().lesson(report.lesson_id)
    return redirect(cells.lesson_url(report.lesson_id) if still_there else "report_lessons")


def failures_in(scope: Scope, lesson_id: str) -> Failures:
    failed = scope.theirs(Attempt.objects.filter(lesson_id=lesson_id, passed=False, practice=False))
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


def _first_complaint(stored: dict[str, Any]) -> Text:
    verdict = Verdict.from_json(stored)
    if verdict.failures:
        return verdict.failures[0].message
    return verdict.fault.message if verdict.fault else Text()


def _passes(health: Health) -> Table[tuple[str, int]]:
    bands = [(str(checks), health.passes.get(checks, 0)) for checks in range(1, _LAST_BAND)]
    bands.append((f"{_LAST_BAND}+", sum(count for checks, count in health.passes.items() if checks >= _LAST_BAND)))
    bands.append((_("None"), health.tried - health.passed.part))
    columns: list[Column[tuple[str, int]]] = [
        Column(_("Check that passed"), itemgetter(0)),
        number(_("Learners"), itemgetter(1)),
    ]
    return Table("passes", _("Learners by the check that passed"), columns, bands)


def _failed_checks(value: Any) -> Column[Any]:
    return share(_("Failed checks"), value, _("Of all the checks that failed before their author’s first pass."))


def _scenarios(lesson: Lesson, scenarios: list[tuple[str, Share]]) -> Table[tuple[str, Share]]:
    columns: list[Column[tuple[str, Share]]] = [
        Column(_("Scenario"), lambda row: cells.scenario_title(lesson, row[0])),
        _failed_checks(itemgetter(1)),
    ]
    return Table("scenarios", _("Scenarios that fail most"), columns, scenarios)


def _behaviours(lesson: Lesson, behaviours: list[Behaviour]) -> Table[Behaviour]:
    def feedback(behaviour: Behaviour) -> str:
        return behaviour.feedback.to(get_language()).replace("`", "")

    def html(behaviour: Behaviour) -> SafeString:
        example = reverse("report_attempt", args=[behaviour.example_id])
        return cells.noted(cells.link(example, cells.failing(lesson, behaviour.signature)), feedback(behaviour))

    columns: list[Column[Behaviour]] = [
        Column(_("What fails"), lambda behaviour: cells.failing(lesson, behaviour.signature), html),
        Column(_("Feedback"), feedback, on_screen=False),
        number(_("Learners"), attrgetter("learners"), _("Learners who failed in this way at least once.")),
        _failed_checks(attrgetter("checks")),
    ]
    return Table("behaviours", _("How the failing code behaves"), columns, behaviours)


def _help(lesson: Lesson, health: Health) -> Table[tuple[str, int]]:
    numbers = range(1, len(lesson.page(get_language()).hints_html) + 1)
    rows = [(_("Hint %(number)s") % {"number": hint}, health.hints.get(hint, 0)) for hint in numbers]
    columns: list[Column[tuple[str, int]]] = [
        Column(_("What they opened"), itemgetter(0)),
        number(_("Learners"), itemgetter(1)),
    ]
    return Table("hints", _("Hint use"), columns, [*rows, (_("The solution, before passing"), health.reveals)])


def _problems(request: HttpRequest, scope: Scope, lesson: Lesson) -> Table[ProblemReport]:
    def html(report: ProblemReport) -> SafeString:
        context = {"report": report, "may_resolve": is_admin(scope.viewer)}
        return mark_safe(render_to_string("reports/_problem.html", context, request))

    columns: list[Column[ProblemReport]] = [
        *cells.learner_columns(attrgetter("user")),
        Column(_("Problem"), attrgetter("message"), html),
        Column(_("Language"), attrgetter("language")),
        Column(_("Date"), attrgetter("created_at")),
    ]
    reports = problems_in(scope).filter(lesson_id=lesson.id)
    return Table("problems", _("Open problem reports"), columns, reports, _PROBLEMS_PER_PAGE)
