"""What a learner's cohorts have assigned, and how far along each is."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils import timezone

from academy.accounts.assignments import Deadline, title_of
from academy.accounts.models import Assignment, User
from academy.accounts.roles import has_account
from academy.content.library import Library, current_library
from academy.content.records import Course, Lesson
from academy.progress.marks import Mark, Status, lines_of_learner

register = template.Library()


@dataclass(frozen=True)
class AssignedCourse:
    """An assignment as the home page shows it. It may cover only some of the course's lessons."""

    course: Course
    title: str
    mark: Mark
    next_lesson: Lesson | None
    # On the clock of the deadline.
    today: date

    @property
    def cohort_name(self) -> str:
        return self.mark.assignment.cohort.name

    @property
    def url(self) -> str:
        assignment = self.mark.assignment
        return reverse("my_marks", args=[assignment.cohort_id], fragment=f"assignment-{assignment.pk}")

    @property
    def due_on(self) -> date | None:
        return self.mark.deadline.day if self.mark.deadline else None

    @property
    def done(self) -> int:
        return self.mark.done

    @property
    def total(self) -> int:
        return len(self.mark.lessons)

    @property
    def finished(self) -> bool:
        return self.mark.finished

    @property
    def overdue(self) -> bool:
        return self.mark.status == Status.MISSING


def assigned_courses(user: User, library: Library, *, now: datetime) -> list[AssignedCourse]:
    """Unfinished ones first, the soonest due at the top. A course that has been removed is left out."""

    def shown(course: Course, mark: Mark) -> AssignedCourse:
        left = (library.listed(lesson.lesson_id) for lesson in mark.lessons if lesson.completed_at is None)
        title, today = title_of(mark.assignment, library), now.astimezone(mark.zone).date()
        return AssignedCourse(course, title, mark, next(filter(None, left), None), today)

    marks = [mark for line in lines_of_learner(user, now=now) for mark in line.marks.values()]
    marks.sort(key=lambda mark: (mark.finished, not mark.deadline, mark.deadline.ends_at if mark.deadline else now))
    return [shown(course, mark) for mark in marks if (course := library.course(mark.assignment.course_id))]


@register.filter
def assignment_title(assignment: Assignment) -> str:
    return title_of(assignment, current_library())


@register.filter
def listed_lesson(lesson_id: str) -> Lesson | None:
    return current_library().listed(lesson_id)


@register.filter
def differs_here(deadline: Deadline) -> bool:
    """Whether the visitor's own clock shows another time at that moment."""
    moment = deadline.last_minute
    return timezone.localtime(moment).utcoffset() != moment.astimezone(deadline.zone).utcoffset()


@register.inclusion_tag("learn/cohorts/_assignments.html", takes_context=True)
def assignments(context: Context) -> dict[str, Any]:
    user = context["request"].user
    return {"assigned": assigned_courses(user, current_library(), now=timezone.now()) if has_account(user) else []}


@register.inclusion_tag("learn/cohorts/_invitations.html", takes_context=True)
def invitations(context: Context) -> dict[str, Any]:
    request = context["request"]
    waiting = request.user.invitations.select_related("cohort").order_by("pk") if has_account(request.user) else []
    return {"request": request, "invitations": waiting}
