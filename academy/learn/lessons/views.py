"""The lesson page and its quick checks."""

from functools import cache

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from academy.accounts.access import access_to, library_for
from academy.accounts.guests import ensure_learner
from academy.accounts.submissions import idempotent
from academy.content.questions import InvalidAnswerError
from academy.learn.addresses import lesson_url, moved_to
from academy.learn.catalog.outline import outline_of
from academy.learn.catalog.structured_data import lesson_data
from academy.learn.lessons.body import lesson_quiz
from academy.learn.lessons.faq import faq_of
from academy.learn.lessons.quiz import answer_from
from academy.learn.lookup import find_lesson, lesson_or_404, question_or_404
from academy.learn.offline.views import readable_offline
from academy.learn.progress import progress_of
from academy.progress.answers import answer_question
from academy.site.http import HtmxRequest
from academy.site.origin import origin_of


@require_safe
def lesson_link(request: HttpRequest, lesson_id: str) -> HttpResponse:
    _course, lesson = find_lesson(library_for(request.user), lesson_id)
    return moved_to(request, lesson_url(lesson), permanent=False)


@require_safe
@readable_offline
def lesson(request: HttpRequest, prefix: str, lesson_id: str) -> HttpResponse:
    library = library_for(request.user)
    version_before = library.version
    course, lesson = find_lesson(library, lesson_id)
    if prefix != course.id:
        return moved_to(request, lesson_url(lesson))
    access = access_to(request.user, course)
    progress = progress_of(request)
    page = lesson.page(get_language())
    context = {
        "course": course,
        "lesson": lesson,
        "access": access,
        "outline": outline_of(course, access, progress.completed),
        "step": library.step(lesson),
        "steps": len(library.lessons),
        "minutes": page.minutes,
        "promise": page.promise,
    }
    if not access.read:
        return render(request, "learn/lessons/locked.html", context, status=403)
    # The template calls these only when it has no fragment that holds them.
    faq = cache(lambda: faq_of(library, course, lesson, page))
    context |= {
        # With both versions, a lesson that was published meanwhile is not cached with its old text.
        "edition": (version_before, library.version, lesson.id, get_language()),
        "page": page,
        "has_workspace": access.practise and lesson.exercise is not None,
        "answers": progress.at(lesson).answers,
        "done": lesson.id in progress.completed,
        "faq": faq,
        "previous": library.previous(lesson),
        "next": library.next(lesson),
        "structured_data": lambda: lesson_data(origin_of(request), course, lesson, page, faq()),
    }
    return render(request, "learn/lessons/lesson.html", context)


@require_POST
@idempotent("An answer is not stored after the same one, or after a right one.")
def answer(request: HtmxRequest, lesson_id: str, question_id: str) -> HttpResponse:
    lesson = lesson_or_404(request, lesson_id)
    language = get_language()
    page = lesson.page(language)
    question = question_or_404(page, question_id)
    given = answer_from(question, request.POST)
    try:
        # Before there is a guest, so that an answer which is not stored makes none.
        marking = question.mark(given)
    except InvalidAnswerError:
        context = {"lesson": lesson, "quiz": lesson_quiz(lesson, page, question, given, incomplete=True)}
        template = "learn/lessons/_question.html" if request.htmx else "learn/lessons/question.html"
        return render(request, template, context, status=422)
    outcome = answer_question(ensure_learner(request), lesson, question, given, language=language, now=timezone.now())
    if not request.htmx:
        return redirect(f"{lesson_url(lesson)}#question-{question.id}")
    # From the rows rather than from this request, so that a repeat shows what the first one did.
    completed = lesson.id in progress_of(request).completed
    context = {
        "lesson": lesson,
        "quiz": lesson_quiz(lesson, page, question, outcome.earlier.chosen if outcome.earlier else given),
        "xp": outcome.xp_shown(),
        "completed": completed,
        "overruled": outcome.marking.correct and not marking.correct,
    }
    response = render(request, "learn/lessons/_answered.html", context)
    return trigger_client_event(response, "academy:completed") if completed else response
