"""The review page, and the review question that restores a life."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from academy.accounts.access import library_for
from academy.accounts.models import User
from academy.accounts.roles import current_user
from academy.accounts.submissions import idempotent
from academy.content.questions import InvalidAnswerError
from academy.content.records import Lesson
from academy.learn.lessons.quiz import answer_from, quiz_for
from academy.learn.lookup import lesson_or_404, question_or_404
from academy.progress.lives import lives_of
from academy.progress.review import ReviewItem, answer_review, rescue_question, review_queue
from academy.progress.standing import continue_lesson
from academy.site.http import HtmxRequest


@require_safe
@never_cache
def review(request: HttpRequest) -> HttpResponse:
    user, library, language, now = request.user, library_for(request.user), get_language(), timezone.now()
    if not isinstance(user, User):
        return render(request, "learn/profile/review.html")
    queue, lives = review_queue(user, library, language=language, now=now), lives_of(user, now)
    item = queue.due[0] if queue.due else None
    if item is None and lives.empty:
        item = rescue_question(user, library, None, language=language, now=now)
    context = _asked(item) if item else {"next_lesson": continue_lesson(user, library)}
    return render(request, "learn/profile/review.html", context | {"queue": queue, "lives": lives})


@require_POST
@idempotent("The card remembers the form that took its turn.")
def review_answer(request: HtmxRequest, lesson_id: str, question_id: str) -> HttpResponse:
    user, lesson, language = current_user(request), lesson_or_404(request, lesson_id), get_language()
    question = question_or_404(lesson.page(language), question_id)
    item, answer = ReviewItem(lesson, question, _turn(request)), answer_from(question, request.POST)
    form, now = request.POST.get("submission", ""), timezone.now()
    try:
        outcome = answer_review(user, lesson, question, answer, turn=item.turn, form=form, language=language, now=now)
    except InvalidAnswerError:
        outcome = None
    context = _asked(item, answer=answer, final=True, incomplete=outcome is None)
    lab = library_for(request.user).lesson(request.POST.get("lab", ""))
    no_lives = lives_of(user, now).empty
    # On a lab, what matters is that a life is there, whether this request, an earlier one or the clock brought it.
    life_back = outcome is not None and (outcome.life_restored or (lab is not None and not no_lives))
    context |= {"outcome": outcome, "lab": lab, "life_back": life_back, "no_lives": no_lives}
    context["queue"] = review_queue(user, library_for(request.user), language=language, now=timezone.now())
    template = "_review_answer.html" if request.htmx else "review.html"
    response = render(request, f"learn/profile/{template}", context, status=200 if outcome else 422)
    return trigger_client_event(response, "academy:life-restored") if life_back else response


@require_safe
@never_cache
def lives(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    """The out-of-lives panel again, with the current wait and the next question."""
    lab = lesson_or_404(request, lesson_id, practise=True)
    if not request.htmx:
        return redirect("review")
    context = out_of_lives_context(current_user(request), lab)
    response = render(request, "learn/profile/_lives.html", context)
    return response if context["lives"].empty else trigger_client_event(response, "academy:life-restored")


def out_of_lives_context(user: User, lab: Lesson) -> dict[str, Any]:
    now = timezone.now()
    left = lives_of(user, now)
    item = rescue_question(user, library_for(user), lab, language=get_language(), now=now) if left.empty else None
    return {"lab": lab, "lives": left} | (_asked(item) if item else {})


def _asked(item: ReviewItem, **state: Any) -> dict[str, Any]:
    quiz = quiz_for(item.question, action=reverse("review_answer", args=[item.lesson.id, item.question.id]), **state)
    # The lab's own page may hold the same question, and element ids must differ.
    return {"item": item, "quiz": replace(quiz, id=f"review-{quiz.id}")}


def _turn(request: HttpRequest) -> int:
    try:
        return int(request.POST.get("turn", ""))
    except ValueError:
        return -1
