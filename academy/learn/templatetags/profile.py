"""What a learner's progress adds to other pages."""

from typing import Any

from django import template
from django.template import Context
from django.utils.translation import get_language

from academy.content.library import current_library
from academy.content.records import Lesson
from academy.learn.profile.review import out_of_lives_context
from academy.learn.progress import progress_of
from academy.progress.problems import MAX_MESSAGE_CHARACTERS

register = template.Library()


@register.inclusion_tag("learn/profile/_standing.html", takes_context=True)
def standing(context: Context, oob: bool = False) -> dict[str, Any]:
    """XP, streak and lives. With `oob`, it replaces the header's copy when htmx swaps in a reply."""
    request = context.get("request")
    # An error page may be rendered with no request, or with one that no middleware has seen.
    if request is None or not hasattr(request, "user"):
        return {}
    return {"standing": progress_of(request).standing, "oob": oob}


@register.inclusion_tag("learn/profile/_completion.html", takes_context=True)
def lesson_completion(context: Context, lesson: Lesson, oob: bool = False) -> dict[str, Any]:
    """That the lesson is complete, or where it has nothing to pass or answer, the button that completes it."""
    completed = lesson.id in progress_of(context["request"]).completed
    readable = lesson.exercise is None and not lesson.page(get_language()).questions
    return {"request": context["request"], "lesson": lesson, "completed": completed, "readable": readable, "oob": oob}


@register.inclusion_tag("learn/profile/_course_finished.html", takes_context=True)
def course_finished(context: Context, lesson: Lesson) -> dict[str, Any]:
    """A celebration, if every lesson of this one's course is complete."""
    request, course = context["request"], current_library().course(lesson.course_id)
    completed = progress_of(request).completed
    is_finished = course is not None and all(each.id in completed for each in course.lessons)
    return {"request": request, "course": course if is_finished else None}


@register.inclusion_tag("learn/profile/_out_of_lives.html", takes_context=True)
def out_of_lives(context: Context, lesson: Lesson) -> dict[str, Any]:
    """The wait, and a question that restores a life. It holds a form, so it cannot go inside another."""
    user = context["request"].user
    return out_of_lives_context(user, lesson) if user.is_authenticated else {}


@register.inclusion_tag("learn/profile/_report_problem.html")
def report_problem(lesson: Lesson) -> dict[str, Any]:
    return {"lesson": lesson, "limit": MAX_MESSAGE_CHARACTERS}
