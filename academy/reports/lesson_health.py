"""Lesson health: how each lesson is going, and which is most likely at fault."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from operator import attrgetter
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from academy.accounts.roles import is_author
from academy.progress.models import Answer, Attempt, HintUse, ProblemReport, SolutionReveal
from academy.progress.problems import open_reports
from academy.reports import cells
from academy.reports.exports import page_or_export
from academy.reports.filters import CourseFilter, filtered_report
from academy.reports.scope import Scope
from academy.reports.shares import Share
from academy.reports.stuck import FAILURES
from academy.reports.tables import Column, Table, number, share

# In percent: from here on, the lesson is a likelier cause than its learners.
HARD_EXERCISE = 40
HARD_QUESTION = 60

_LESSONS_NAMED = 3


@dataclass
class Health:
    lesson_id: str
    # Learners who made a Check that counts, and those whose first FAILURES such Checks all failed.
    tried: int = 0
    failed_repeatedly: int = 0
    # By the number of the Check, how many learners first passed with it.
    passes: dict[int, int] = field(default_factory=dict)
    # By question id, the first answers that were wrong.
    misses: dict[str, Share] = field(default_factory=dict)
    # By the number of the hint, how many learners opened it.
    hints: dict[int, int] = field(default_factory=dict)
    reveals: int = 0
    problems: int = 0

    @property
    def first_try(self) -> Share:
        return Share(self.passes.get(1, 0), self.tried)

    @property
    def passed(self) -> Share:
        return Share(sum(self.passes.values()), self.tried)

    @property
    def struggled(self) -> Share:
        return Share(self.failed_repeatedly, self.tried)

    @property
    def checks_to_pass(self) -> int | None:
        """The median, or the lower of two middle values."""
        numbers = sorted(self.passes)
        so_far = accumulate(self.passes[number] for number in numbers)
        return next((n for n, count in zip(numbers, so_far, strict=True) if 2 * count >= self.passed.part), None)

    @property
    def hardest_question(self) -> Share:
        return max(self.misses.values(), key=lambda share: (share.at_least, share.whole), default=Share())

    @property
    def has_hard_exercise(self) -> bool:
        return _reaches(self.struggled, HARD_EXERCISE)

    @property
    def has_hard_question(self) -> bool:
        return _reaches(self.hardest_question, HARD_QUESTION)

    @property
    def needs_attention(self) -> bool:
        return self.has_hard_exercise or self.has_hard_question or self.problems > 0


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


def ranked_health(scope: Scope, lesson_ids: list[str]) -> list[Health]:
    """Worst first: hard exercises, hard questions, reported lessons, and then the rest."""
    found = _signs_of_trouble(scope, lesson_ids)
    passes = Attempt.objects.filter(passed=True, practice=False, ordinal__isnull=False)
    for lesson_id, check, count in _count_by(scope, passes, lesson_ids, "ordinal"):
        found[lesson_id].passes[check] = count
    for lesson_id, hint, count in _count_by(scope, HintUse.objects.all(), lesson_ids, "number"):
        found[lesson_id].hints[hint] = count
    for lesson_id, count in _count_by(scope, SolutionReveal.objects.all(), lesson_ids):
        found[lesson_id].reveals = count
    return _worst_first(found.values())


def suspects_in(scope: Scope) -> list[Health]:
    """The lessons that need attention, worst first, with only the figures that say why."""
    found = _signs_of_trouble(scope, scope.lesson_ids).values()
    return _worst_first(health for health in found if health.needs_attention)


def problems_in(scope: Scope) -> QuerySet[ProblemReport]:
    return scope.theirs(open_reports())


def _signs_of_trouble(scope: Scope, lesson_ids: list[str]) -> dict[str, Health]:
    found = {lesson_id: Health(lesson_id) for lesson_id in lesson_ids}
    checks = Attempt.objects.filter(practice=False, ordinal__in=[1, FAILURES])
    for lesson_id, check, passed, count in _count_by(scope, checks, lesson_ids, "ordinal", "passed"):
        if check == 1:
            found[lesson_id].tried += count
        elif not passed:
            found[lesson_id].failed_repeatedly = count
    answers = Answer.objects.filter(first=True)
    for lesson_id, question_id, correct, count in _count_by(scope, answers, lesson_ids, "question_id", "correct"):
        if _is_asked(scope, lesson_id, question_id):
            so_far = found[lesson_id].misses.get(question_id, Share())
            found[lesson_id].misses[question_id] = Share(so_far.part + (0 if correct else count), so_far.whole + count)
    for lesson_id, count in _count_by(scope, open_reports(), lesson_ids):
        found[lesson_id].problems = count
    return found


def _count_by(scope: Scope, rows: QuerySet[Any], lesson_ids: list[str], *columns: str) -> list[Any]:
    """Count the scope's rows by lesson and then by `columns`. In an index's order, the database need not sort."""
    theirs = scope.theirs(rows.filter(lesson_id__in=lesson_ids))
    return list(theirs.order_by().values_list("lesson_id", *columns).annotate(count=Count("*")))


def _worst_first(lessons: Iterable[Health]) -> list[Health]:
    def trouble(health: Health) -> tuple[float, ...]:
        return (
            health.has_hard_exercise * health.struggled.at_least,
            health.has_hard_question * health.hardest_question.at_least,
            health.problems,
            health.struggled.at_least,
            health.tried,
        )

    return sorted(lessons, key=trouble, reverse=True)


def _is_asked(scope: Scope, lesson_id: str, question_id: str) -> bool:
    """Whether the lesson still has the question. One that was taken out for being unfair must stop counting."""
    lesson = scope.library.listed(lesson_id)
    return lesson is None or any(question.id == question_id for question in lesson.page("en").questions)


def _reaches(share: Share, percent: int) -> bool:
    return not share.is_small and (share.percent or 0) >= percent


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
            edit = format_html('{}<span class="visually-hidden"> {}</span>', _("Edit"), found.title)
            notes.append(cells.link(found.studio_url, edit))
        flag = cells.badge(_("Needs attention"), "danger") if health.needs_attention else ""
        title = format_html("{} {}", cells.link(found.url, found.title), flag)
        return cells.noted(title, format_html_join(" · ", "{}", zip(notes)))

    return [
        Column(_("Lesson"), lambda health: cells.lesson_title(scope.library, health.lesson_id), html),
        Column(_("Course"), lambda health: courses[health.lesson_id], on_screen=False),
        Column(_("Needs attention"), attrgetter("needs_attention"), on_screen=False),
    ]
