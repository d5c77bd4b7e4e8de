"""One learner's report: their lessons and their timeline. Dates and times are the learner's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import BooleanField, Count, F, Max, Q, QuerySet, TextField, Value
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from academy.accounts.models import User
from academy.accounts.roles import cohorts_visible_to, learners_visible_to, role_required
from academy.content.library import Library, current_library
from academy.progress.models import Answer, Attempt, Completion, HintUse, ProblemReport, SolutionReveal
from academy.progress.standing import standing_of, xp_by_day
from academy.progress.streaks import local_date
from academy.reports import cells
from academy.reports.charts import column_chart
from academy.reports.completions import completion_day
from academy.reports.exports import page_or_export
from academy.reports.filters import TimelineFilter, refuse
from academy.reports.scope import Period
from academy.reports.tables import CHUNK, Column, Table, number

_EVENTS_PER_PAGE = 30
_DAYS_CHARTED = 30
_PROMPT_CHARACTERS = 70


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


@role_required("instructor")
@require_safe
def learner(request: HttpRequest, user_id: int) -> HttpResponseBase:
    person = get_object_or_404(learners_visible_to(request.user), pk=user_id)
    library, now = current_library(), timezone.now()
    places = {lesson.id: place for place, lesson in enumerate(library.lessons)}
    efforts = sorted(efforts_of(person).values(), key=lambda each: places.get(each.lesson_id, len(places)))
    form = TimelineFilter(request, {each.lesson_id: cells.lesson_title(library, each.lesson_id) for each in efforts})
    if not form.is_valid():
        return refuse(request, form)

    today, earned = local_date(now, person.time_zone), xp_by_day(person)
    days = [(day, earned.get(day, 0)) for day in Period(today - timedelta(days=_DAYS_CHARTED - 1), today).days]
    events = timeline_of(person, lesson_id=form.cleaned_data["lesson"], checks_only=bool(form.cleaned_data["show"]))
    context = {
        "form": form,
        "learner": person,
        "cohorts": cohorts_visible_to(request.user).filter(enrolments__user=person),
        "standing": standing_of(person, now),
        "completed": sum(each.completed_on is not None and each.lesson_id in places for each in efforts),
        "lesson_count": len(places),
        "checks": sum(each.checks for each in efforts),
        "xp_chart": column_chart(_("XP by day"), [(cells.day_and_month(day), xp) for day, xp in days]),
    }
    tables = (_efforts(library, efforts), _days(days), _timeline(library, events))
    with timezone.override(person.zone):
        return page_or_export(request, "reports/learner.html", context, *tables)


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
    for lesson_id, day in learner.completions.values_list("lesson_id", completion_day()):
        effort(lesson_id).completed_on = day
    for lesson_id, count in learner.hint_uses.values_list("lesson_id").annotate(Count("pk")):
        effort(lesson_id).hints = count
    for lesson_id in learner.reveals.values_list("lesson_id", flat=True):
        effort(lesson_id).saw_solution = True
    for lesson_id in learner.answers.values_list("lesson_id", flat=True).distinct():
        effort(lesson_id)
    return found


def _efforts(library: Library, efforts: list[Effort]) -> Table[Effort]:
    def status(effort: Effort) -> str:
        return _("Completed") if effort.completed_on else _("Not passed yet") if effort.checks else _("Not completed")

    def status_html(effort: Effort) -> SafeString:
        tone = "success" if effort.completed_on else "warning" if effort.checks else ""
        return cells.badge(status(effort), tone)

    def checks_html(effort: Effort) -> SafeString:
        if effort.latest_attempt_id is None:
            return cells.shown(0)
        return cells.link(reverse("report_attempt", args=[effort.latest_attempt_id]), str(effort.checks))

    columns: list[Column[Effort]] = [
        cells.lesson_column(library, attrgetter("lesson_id")),
        Column(_("Status"), status, status_html),
        Column(_("Date"), attrgetter("completed_on")),
        number(_("Checks"), attrgetter("checks"), html=checks_html),
        number(_("Failed checks"), attrgetter("failed")),
        number(_("Hints"), attrgetter("hints")),
        Column(_("Saw the solution"), attrgetter("saw_solution"), definition=_("Opened it before passing.")),
    ]
    return Table("lessons", _("Lessons"), columns, efforts)


def _days(days: list[tuple[date, int]]) -> Table[tuple[date, int]]:
    columns: list[Column[tuple[date, int]]] = [Column(_("Day"), lambda row: row[0]), number("XP", lambda row: row[1])]
    return Table("days", _("XP by day"), columns, days)


def _timeline(library: Library, events: Any) -> Table[Event]:
    def happened(event: Event) -> tuple[str, str]:
        return _in_words(event.kind, event.succeeded)

    def detail(event: Event) -> str:
        if event.kind == "check":
            return "" if event.succeeded else cells.failing(library.listed(event.lesson_id), event.detail)
        if event.kind == "answer":
            lesson = library.listed(event.lesson_id)
            questions = lesson.page(get_language()).questions if lesson else ()
            asked = (cells.plain(question.prompt_html) for question in questions if question.id == event.detail)
            return Truncator(next(asked, event.detail)).chars(_PROMPT_CHARACTERS)
        return _("Hint %(number)s") % {"number": event.detail} if event.kind == "hint" else event.detail

    def detail_html(event: Event) -> SafeString:
        if event.kind != "check":
            return cells.shown(detail(event))
        return cells.link(reverse("report_attempt", args=[event.row_id]), detail(event) or _("See the code"))

    def load(rows: Any) -> Iterator[Event]:
        return map(Event._make, rows.iterator(chunk_size=CHUNK))

    columns: list[Column[Event]] = [
        Column(_("Date"), attrgetter("at")),
        Column(_("What happened"), lambda event: happened(event)[0], lambda event: cells.badge(*happened(event))),
        Column(_("Lesson"), lambda event: cells.lesson_title(library, event.lesson_id)),
        Column(_("Detail"), detail, detail_html),
    ]
    return Table("timeline", _("Timeline"), columns, events, _EVENTS_PER_PAGE, load)


def _in_words(kind: str, succeeded: bool) -> tuple[str, str]:
    """An event's name, and the tone of its badge."""
    match kind:
        case "check":
            return (_("Check passed"), "success") if succeeded else (_("Check failed"), "danger")
        case "answer":
            return (_("Right answer") if succeeded else _("Wrong answer")), ""
        case "hint":
            return _("Opened a hint"), "info"
        case "solution":
            return _("Saw the solution"), "warning"
        case "problem":
            return _("Reported a problem"), "warning"
    return _("Completed the lesson"), "accent"
