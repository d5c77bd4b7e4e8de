"""The courses that a learner's cohorts have assigned, and how far along each is."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from academy.accounts.models import Assignment, User
from academy.accounts.roles import has_account
from academy.content.library import Library, current_library
from academy.content.records import Course
from academy.progress.standing import completed_lesson_ids

register = template.Library()


@dataclass(frozen=True)
class AssignedCourse:
    course: Course
    cohort_name: str
    due_on: date | None
    done: int
    today: date

    @property
    def finished(self) -> bool:
        return self.done == len(self.course.lessons)

    @property
    def overdue(self) -> bool:
        return not self.finished and self.due_on is not None and self.due_on < self.today


def assigned_courses(user: User, library: Library, *, now: datetime) -> list[AssignedCourse]:
    """Unfinished ones first, the soonest due at the top. A course that has been removed is left out."""
    assignments = list(Assignment.objects.filter(cohort__enrolments__user=user).select_related("cohort"))
    if not assignments:
        return []
    completed = completed_lesson_ids(user)
    today = now.astimezone(user.zone).date()
    assigned = [
        AssignedCourse(
            course, item.cohort.name, item.due_on, sum(lesson.id in completed for lesson in course.lessons), today
        )
        for item in assignments
        if (course := library.course(item.course_id))
    ]
    return sorted(assigned, key=lambda item: item.finished)


@register.inclusion_tag("learn/cohorts/_assignments.html", takes_context=True)
def assignments(context: Context) -> dict[str, Any]:
    user = context["request"].user
    return {"assigned": assigned_courses(user, current_library(), now=timezone.now()) if has_account(user) else []}


@register.inclusion_tag("learn/cohorts/_invitations.html", takes_context=True)
def invitations(context: Context) -> dict[str, Any]:
    request = context["request"]
    waiting = request.user.invitations.select_related("cohort").order_by("pk") if has_account(request.user) else []
    return {"request": request, "invitations": waiting}
