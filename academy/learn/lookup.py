"""Loading a lesson and checking access to it, together."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from academy.accounts.access import access_to, library_for
from academy.content.library import Library
from academy.content.questions import Question
from academy.content.records import Course, Lesson, Page


def lesson_or_404(request: HttpRequest, lesson_id: str, *, practise: bool = False) -> Lesson:
    """The lesson, if this person may read it or, with `practise`, use its exercise and tutor. Otherwise a 403."""
    course, lesson = find_lesson(library_for(request.user), lesson_id)
    access = access_to(request.user, course)
    if access.practise if practise else access.read:
        return lesson
    if access.needs == "sign-in":
        raise PermissionDenied(_("This needs an account. Sign in, and then try again."))
    raise PermissionDenied(_("This is for members. If you are one, sign in and try again."))


def find_lesson(library: Library, lesson_id: str) -> tuple[Course, Lesson]:
    """Checks no access: it is for pages that show a locked lesson's title."""
    lesson = library.lesson(lesson_id)
    course = library.course(lesson.course_id) if lesson else None
    if lesson is None or course is None:
        raise Http404
    return course, lesson


def question_or_404(page: Page, question_id: str) -> Question:
    for question in page.questions:
        if question.id == question_id:
            return question
    raise Http404
