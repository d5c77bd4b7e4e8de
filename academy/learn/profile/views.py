"""The learner's own page, their past attempts, and what they can do at the foot of a lesson."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from academy.accounts.access import access_to, library_for
from academy.accounts.guests import ensure_learner
from academy.accounts.models import User
from academy.accounts.roles import current_user
from academy.accounts.submissions import idempotent
from academy.content.library import current_library
from academy.learn.lookup import lesson_or_404
from academy.learn.profile.forms import ProblemForm
from academy.learn.profile.overview import overview_of
from academy.progress import answers, problems
from academy.progress.models import Attempt
from academy.progress.rewards import XP, xp_paid_at
from academy.site import ratelimit
from academy.site.http import HtmxRequest, refusal

_ATTEMPTS_PER_PAGE = 30
_REPORTS_PER_HOUR = 20


@require_safe
@never_cache
def me(request: HttpRequest) -> HttpResponse:
    library, user, overview = library_for(request.user), request.user, None
    if isinstance(user, User):
        overview = overview_of(user, library, language=get_language(), now=timezone.now())
    if overview and (overview.standing.xp or overview.next_lesson or overview.attempts):
        return render(request, "learn/profile/me.html", {"overview": overview, "xp": XP})
    starts = (course.lessons[0] for course in library.courses if course.lessons and access_to(user, course).read)
    return render(request, "learn/profile/welcome.html", {"first_lesson": next(starts, None)})


@require_safe
@never_cache
def my_attempts(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return redirect("me")
    attempts = request.user.attempts.order_by("-created_at", "-pk")
    page, library = Paginator(attempts, _ATTEMPTS_PER_PAGE).get_page(request.GET.get("page")), library_for(request.user)
    rows = [(attempt, library.listed(attempt.lesson_id)) for attempt in page]
    return render(request, "learn/profile/attempts.html", {"page": page, "attempts": rows})


@require_safe
@never_cache
def my_attempt(request: HttpRequest, attempt_id: int) -> HttpResponse:
    if not isinstance(request.user, User):
        raise Http404
    attempt = get_object_or_404(Attempt.objects.select_related("detail"), user=request.user, pk=attempt_id)
    library = current_library()
    lesson = library.lesson(attempt.lesson_id)
    course = library.course(lesson.course_id) if lesson else None
    # The code is always the learner's to see, but a verdict quotes the exercise.
    locked = course is not None and not access_to(request.user, course).practise
    lesson = library_for(request.user).listed(attempt.lesson_id)
    context = {"attempt": attempt, "lesson": lesson, "verdict": None if locked else attempt.verdict}
    return render(request, "learn/profile/attempt.html", context)


@require_POST
@idempotent("A lesson is completed, and pays, once.")
def mark_read(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    lesson = lesson_or_404(request, lesson_id)
    try:
        xp = answers.mark_read(ensure_learner(request), lesson, language=get_language(), now=timezone.now())
    except answers.NotReadableError:
        reason = _("This lesson is completed by its questions or its exercise. Reload the page to see them.")
        return refusal(reason, status=400)
    if not request.htmx:
        return redirect("lesson_link", lesson.id)
    # For a repeat, what the first request paid.
    user = current_user(request)
    xp = xp or xp_paid_at(user, lesson.id, user.completions.get(lesson_id=lesson.id).created_at)
    response = render(request, "learn/profile/_marked_read.html", {"lesson": lesson, "xp": xp})
    return trigger_client_event(response, "academy:completed")


@require_POST
@idempotent("The same message is not filed again while it is open.")
def report_problem(request: HtmxRequest, lesson_id: str) -> HttpResponse:
    lesson, form = lesson_or_404(request, lesson_id), ProblemForm(request.POST)
    if form.is_valid():
        user = ensure_learner(request)
        if ratelimit.allow(f"problems:{user.pk}", limit=_REPORTS_PER_HOUR, per_seconds=3600):
            message, source = form.cleaned_data["message"], request.POST.get("source")
            problems.report_problem(user, lesson, message, source=source, language=get_language(), now=timezone.now())
        else:
            form.add_error("message", _("You have sent many reports this hour. Please send this one later."))
    template = "_problem_form.html" if request.htmx else "problem.html"
    context = {"lesson": lesson, "form": form, "sent": not form.errors, "limit": problems.MAX_MESSAGE_CHARACTERS}
    return render(request, f"learn/profile/{template}", context, status=422 if form.errors else 200)
