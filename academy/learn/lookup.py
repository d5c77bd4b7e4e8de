"""Loading a lesson and checking access to it, together."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.utils.translation import gettext as _

from academy.content.records import Lesson


def lesson_or_404(request: HttpRequest, lesson_id: str, *, practise: bool = False) -> Lesson:
    """The lesson, if this person may read it or, with `practise`, use its exercise and tutor. Otherwise a 403."""
    from academy.accounts.access import access_to
    from academy.content.library import current_library

    library = current_library()
    lesson = library.lesson(lesson_id)
    course = library.course(lesson.course_id) if lesson else None
    if lesson is None or course is None:
        raise Http404
    access = access_to(request.user, course)
    if not (access.practise if practise else access.read):
        raise PermissionDenied(_("This part of the course is locked. The course page says how to get in."))
    return lesson
