"""The gradebook: learners by courses, or by the lessons of one course."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from operator import attrgetter
from typing import Any

from django.db.models import Case, Count, Expression, F, OuterRef, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.accounts.searching import by_name, matching
from academy.content.records import Course, Lesson
from academy.progress.models import ActivityDay, Attempt, Completion
from academy.reports import cells
from academy.reports.completions import completion_day
from academy.reports.exports import page_or_export
from academy.reports.filters import GradebookFilter, filtered_report
from academy.reports.scope import Scope
from academy.reports.stuck import stuck_summary
from academy.reports.tables import CHUNK, Column, Table, number

_PER_PAGE = 25


@dataclass(frozen=True)
class Mark:
    """One learner in one lesson."""

    completed_on: date | None = None
    checks: int = 0


@dataclass(frozen=True)
class Line:
    """A gradebook of one course has marks by lesson id. One of all courses has completions by course id."""

    learner: User
    marks: dict[str, Mark]
    courses: dict[str, int]
    last_active: date | None

    @property
    def completed(self) -> int:
        return sum(self.courses.values()) + sum(mark.completed_on is not None for mark in self.marks.values())


@filtered_report(GradebookFilter)
def gradebook(request: HttpRequest, form: GradebookFilter) -> HttpResponseBase:
    scope = form.scope()
    learners = ranked_learners(scope, search=form.cleaned_data["q"], sort=form.cleaned_data["sort"])

    def page_of(stretch: QuerySet[User]) -> Iterator[Line]:
        # Given the slice itself, the database would work out everyone's marks before it cut one page from them.
        return with_marks(scope, learners.filter(pk__in=list(stretch.values_list("pk", flat=True))))

    everyone = partial(with_marks, scope, learners)
    table = Table("gradebook", _("Gradebook"), _columns(scope), learners, _PER_PAGE, load=page_of, stream=everyone)
    # Called by the template, and only on the gradebook's first view.
    context = {"form": form, "scope": scope, "stuck": cache(partial(stuck_summary, scope))}
    return page_or_export(request, "reports/gradebook.html", context, table)


def ranked_learners(scope: Scope, *, search: str = "", sort: str = "") -> QuerySet[User]:
    learners = matching(scope.learners, search)
    key: Expression
    match sort.removeprefix("-"):
        case "completed":
            key = _count(Completion.objects.all(), scope.lesson_ids)
        case "seen":
            key = Case(When(last_login=None, is_simulated=False, is_guest=False, then=None), default=F("last_seen"))
        case _:
            key = by_name()
    order = key.desc(nulls_last=True) if sort.startswith("-") else key.asc(nulls_last=True)
    return learners.order_by(order, "pk")


def with_marks(scope: Scope, learners: QuerySet[User]) -> Iterator[Line]:
    """One query however many learners there are, and only a few of them in memory at a time."""
    active_days = ActivityDay.objects.filter(user=OuterRef("pk")).order_by("-day")
    columns: dict[str, Any] = {"last_active": Subquery(active_days.values("day")[:1])}
    lessons = scope.course.lessons if scope.course else ()
    courses = () if scope.course else scope.library.courses
    completions = Completion.objects.filter(user=OuterRef("pk")).values(day=completion_day())
    for index, lesson in enumerate(lessons):
        columns[f"completed_{index}"] = Subquery(completions.filter(lesson_id=lesson.id))
        columns[f"checks_{index}"] = _count(Attempt.objects.all(), [lesson.id]) if lesson.exercise else Value(0)
    for index, course in enumerate(courses):
        columns[f"course_{index}"] = _count(Completion.objects.all(), [lesson.id for lesson in course.lessons])

    for learner in learners.annotate(**columns).iterator(chunk_size=CHUNK):
        found = vars(learner)
        yield Line(
            learner,
            {lesson.id: Mark(found[f"completed_{n}"], found[f"checks_{n}"]) for n, lesson in enumerate(lessons)},
            {course.id: found[f"course_{n}"] for n, course in enumerate(courses)},
            found["last_active"],
        )


def _count(rows: QuerySet[Any], lesson_ids: list[str]) -> Coalesce:
    """An annotation for a queryset of users: how many of the rows are theirs, in those lessons."""
    theirs = rows.filter(user=OuterRef("pk"), lesson_id__in=lesson_ids)
    return Coalesce(Subquery(theirs.values("user").annotate(count=Count("*")).values("count")), 0)


def _columns(scope: Scope) -> list[Column[Line]]:
    total = len(scope.lessons)
    columns: list[Column[Line]] = [
        *cells.learner_columns(lambda line: line.learner, sort="name"),
        number(
            _("Completed"),
            lambda line: line.completed,
            _("Lessons completed, of those now in the chosen course or courses."),
            html=lambda line: _out_of(line.completed, total),
            sort="completed",
        ),
        number(_("Lessons"), lambda _line: total, on_screen=False),
    ]
    if scope.course:
        columns += [column for lesson in scope.lessons for column in _lesson_columns(scope, lesson)]
    else:
        columns += [_course_column(scope, course) for course in scope.library.courses]
    return [*columns, cells.last_seen_column(attrgetter("learner"), sort="seen", worked_on=attrgetter("last_active"))]


def _course_column(scope: Scope, course: Course) -> Column[Line]:
    title = course.title.to(get_language())
    query = {"course": course.id} | ({"cohort": str(scope.cohort.pk)} if scope.cohort else {})
    return number(
        title,
        lambda line: line.courses[course.id],
        html=lambda line: _out_of(line.courses[course.id], len(course.lessons)),
        heading=_wrapped(reverse("report_gradebook", query=query), title),
    )


def _lesson_columns(scope: Scope, lesson: Lesson) -> list[Column[Line]]:
    title = lesson.title.to(get_language())
    completed, trying, untouched = _("Completed"), _("Not passed yet"), _("Not completed")

    def status(mark: Mark) -> str:
        return completed if mark.completed_on else trying if mark.checks else untouched

    def html(line: Line) -> SafeString:
        mark = line.marks[lesson.id]
        if mark == Mark():
            return format_html('<span class="mark">–<span class="visually-hidden"> {}</span></span>', untouched)
        checks = ngettext("%(count)s check", "%(count)s checks", mark.checks) % {"count": mark.checks}
        return format_html(
            '<a class="mark mark-{}" href="{}#timeline"><span class="visually-hidden">{} </span>{}{}</a>',
            "done" if mark.completed_on else "trying",
            reverse("report_learner", args=[line.learner.pk], query={"lesson": lesson.id}),
            status(mark),
            cells.shown(mark.completed_on) if mark.completed_on else "",
            format_html("<span>{}</span>", checks) if mark.checks else "",
        )

    named = {"lesson": title}
    heading = _wrapped(cells.lesson_url(lesson.id, scope.cohort), f"{lesson.position}. {title}")
    column: Column[Line] = Column(title, lambda line: status(line.marks[lesson.id]), on_screen=False)
    return [
        replace(column, html=html, heading=heading, on_screen=True),
        replace(column, label=_("%(lesson)s: date") % named, value=lambda line: line.marks[lesson.id].completed_on),
        replace(column, label=_("%(lesson)s: checks") % named, value=lambda line: line.marks[lesson.id].checks),
    ]


def _wrapped(url: str, title: str) -> SafeString:
    return format_html('<a class="long-heading" href="{}">{}</a>', url, title)


def _out_of(part: int, whole: int) -> SafeString:
    tone = "none" if not part else "all" if part == whole else "some"
    text = _("%(part)s of %(whole)s") % {"part": part, "whole": whole}
    return format_html('<span class="tally tally-{}">{}</span>', tone, text)
