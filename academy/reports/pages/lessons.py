"""The health of every lesson, worst first."""

from dataclasses import dataclass
from operator import attrgetter

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from academy.accounts.roles import is_author
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.figures.health import Health, ranked_health
from academy.reports.filters import CourseFilter
from academy.reports.markup import markup, markup_each
from academy.reports.pages.filtering import filtered_report
from academy.reports.scope import Scope
from academy.reports.tables import Column, Table, number, share

_LESSONS_NAMED = 3


@dataclass(frozen=True)
class Findings:
    """Why a lesson needs attention, in words."""

    title: str
    url: str
    studio_url: str
    reasons: list[str]


@filtered_report(CourseFilter)
def lessons(request: HttpRequest, form: CourseFilter) -> HttpResponseBase:
    scope = form.scope()
    ranked = ranked_health(scope, scope.lesson_ids)
    suspects = [findings_of(scope, health) for health in ranked[:_LESSONS_NAMED] if health.needs_attention]
    table = Table("lessons", _("Lesson health"), [*_lesson_columns(scope), *health_columns()], ranked)
    return page_or_export(request, "reports/lessons.html", {"form": form, "scope": scope, "suspects": suspects}, table)


def findings_of(scope: Scope, health: Health) -> Findings:
    reasons = []
    if health.has_hard_exercise:
        reasons.append(_("%(part)s of %(whole)s learners failed their first 3 checks.") % vars(health.struggled))
    if health.has_hard_question:
        reasons.append(_("%(part)s of %(whole)s learners got one question wrong.") % vars(health.hardest_question))
    if count := health.problems:
        words = ngettext("%(count)s open problem report.", "%(count)s open problem reports.", count)
        reasons.append(words % {"count": count})
    return Findings(
        cells.lesson_title(scope.library, health.lesson_id),
        cells.lesson_url(health.lesson_id, scope.cohort),
        reverse("studio_lesson", args=[health.lesson_id]) if is_author(scope.viewer) else "",
        reasons,
    )


def health_columns() -> list[Column[Health]]:
    """Each figure of a lesson with its definition, for the list and for the lesson's own page."""
    return [
        share(
            _("Struggled"),
            attrgetter("struggled"),
            _("Of the learners who checked code that ran, those whose first 3 such checks all failed."),
        ),
        share(
            _("Passed first try"),
            attrgetter("first_try"),
            _("Of the learners who checked code that ran, those whose first such check passed."),
        ),
        number(
            _("Checks to pass"),
            attrgetter("checks_to_pass"),
            _("The median among learners who passed, counting the pass and only code that ran."),
        ),
        share(
            _("Hardest question"),
            attrgetter("hardest_question"),
            _("First answers that were wrong, for the question most surely missed."),
        ),
        number(_("Took a hint"), lambda health: health.hints.get(1, 0), _("Learners who opened at least one hint.")),
        number(
            _("Open reports"), attrgetter("problems"), _("Problems that learners reported and nobody has resolved.")
        ),
    ]


def _lesson_columns(scope: Scope) -> list[Column[Health]]:
    course_titles = {course.id: course.title.to(get_language()) for course in scope.library.courses}
    courses = {lesson.id: course_titles.get(lesson.course_id, "") for lesson in scope.lessons}

    def html(health: Health) -> SafeString:
        found = findings_of(scope, health)
        notes = [courses[health.lesson_id]]
        if found.studio_url:
            edit = markup('{}<span class="visually-hidden"> {}</span>', _("Edit"), found.title)
            notes.append(cells.link(found.studio_url, edit))
        flag = cells.badge(_("Needs attention"), "danger") if health.needs_attention else ""
        title = markup("{} {}", cells.link(found.url, found.title), flag)
        return cells.noted(title, markup_each("{}", zip(notes), " · "))

    return [
        Column(_("Lesson"), lambda health: cells.lesson_title(scope.library, health.lesson_id), html),
        Column(_("Course"), lambda health: courses[health.lesson_id], on_screen=False),
        Column(_("Needs attention"), attrgetter("needs_attention"), on_screen=False),
    ]
