from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import cast

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.utils.http import urlencode
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from academy.content.records import Course, Lesson
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.figures.gradebook import Line, Mark, lines_of, ranked_ids, ranked_learners, with_marks
from academy.reports.filters import GradebookFilter
from academy.reports.markup import markup
from academy.reports.pages.filtering import filtered_report
from academy.reports.pages.stuck import stuck_summary
from academy.reports.scope import Scope
from academy.reports.tables import Column, Table, number

_PER_PAGE = 25


@filtered_report(GradebookFilter)
def gradebook(request: HttpRequest, form: GradebookFilter) -> HttpResponseBase:
    scope = form.scope()
    order = {"search": form.cleaned_data["q"], "sort": form.cleaned_data["sort"]}
    table = Table(
        "gradebook",
        _("Gradebook"),
        _columns(scope),
        # Lazy, since an export would hold every id and use none.
        cast(Sequence[int], SimpleLazyObject(lambda: ranked_ids(scope, **order))),
        _PER_PAGE,
        load=partial(lines_of, scope),
        stream=lambda: with_marks(scope, ranked_learners(scope, **order)),
    )
    # Called by the template, and only on the gradebook's first view.
    context = {"form": form, "scope": scope, "stuck": cache(partial(stuck_summary, scope))}
    return page_or_export(request, "reports/gradebook.html", context, table)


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
        learner_url = cache(lambda pk: reverse("report_learner", args=[pk]))
        columns += [column for lesson in scope.lessons for column in _lesson_columns(scope, lesson, learner_url)]
    else:
        columns += [_course_column(scope, course) for course in scope.library.courses]
    return [*columns, cells.last_seen_column(lambda line: line.learner, sort="seen")]


def _course_column(scope: Scope, course: Course) -> Column[Line]:
    title = course.title.to(get_language())
    query = {"course": course.id} | ({"cohort": str(scope.cohort.pk)} if scope.cohort else {})
    return number(
        title,
        lambda line: line.courses[course.id],
        html=lambda line: _out_of(line.courses[course.id], len(course.lessons)),
        heading=_wrapped(reverse("report_gradebook", query=query), title),
    )


def _lesson_columns(scope: Scope, lesson: Lesson, learner_url: Callable[[int], str]) -> list[Column[Line]]:
    title = lesson.title.to(get_language())
    query = urlencode({"lesson": lesson.id})
    completed, trying, untouched = _("Completed"), _("Not passed yet"), _("Not completed")

    def status(mark: Mark) -> str:
        return completed if mark.completed_on else trying if mark.checks else untouched

    @cache
    def checks(count: int) -> SafeString:
        return markup("<span>{}</span>", ngettext("%(count)s check", "%(count)s checks", count) % {"count": count})

    def html(line: Line) -> SafeString:
        mark = line.marks[lesson.id]
        if mark == Mark():
            return markup('<span class="mark">–<span class="visually-hidden"> {}</span></span>', untouched)
        return markup(
            '<a class="mark mark-{}" href="{}#timeline"><span class="visually-hidden">{} </span>{}{}</a>',
            "done" if mark.completed_on else "trying",
            f"{learner_url(line.learner.pk)}?{query}",
            status(mark),
            cells.shown(mark.completed_on) if mark.completed_on else "",
            checks(mark.checks) if mark.checks else "",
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
    return markup('<a class="long-heading" href="{}">{}</a>', url, title)


def _out_of(part: int, whole: int) -> SafeString:
    tone = "none" if not part else "all" if part == whole else "some"
    text = _("%(part)s of %(whole)s") % {"part": part, "whole": whole}
    return markup('<span class="tally tally-{}">{}</span>', tone, text)
