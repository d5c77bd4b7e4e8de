"""Loading the sample that a query names, as `?lesson=ID&sample=INDEX`, and the modules that it may import."""

from django.http import Http404, HttpRequest
from django.utils.translation import get_language

from academy.accounts.access import access_to, library_for
from academy.content.records import Lesson, Sample
from academy.learn.lookup import lesson_or_404
from academy.learn.workbench.forms import is_small_number


def sample_or_404(request: HttpRequest) -> tuple[Lesson, int, Sample]:
    lesson, index = lesson_or_404(request, request.GET["lesson"]), request.GET.get("sample", "0")
    samples = lesson.page(get_language()).samples
    if not is_small_number(index) or int(index) >= len(samples):
        raise Http404
    return lesson, int(index), samples[int(index)]


def sample_support(request: HttpRequest, lesson: Lesson) -> dict[str, str]:
    """The lesson's support modules. Those of an exercise are for whoever may do it."""
    if lesson.exercise is None or may_practise(request, lesson):
        return dict(lesson.support)
    return {name: text for name, text in lesson.support.items() if name in lesson.exercise.shared}


def may_practise(request: HttpRequest, lesson: Lesson) -> bool:
    course = library_for(request.user).course(lesson.course_id)
    return course is not None and access_to(request.user, course).practise
