from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from academy.accounts import codes, cohorts
from academy.accounts.client_address import client_address
from academy.accounts.mail import opting_out
from academy.accounts.models import Enrolment
from academy.accounts.roles import account_required, current_user, has_account
from academy.accounts.submissions import idempotent, once
from academy.progress.marks import line_of
from academy.site import ratelimit


@require_safe
def enter_code(request: HttpRequest) -> HttpResponse:
    # People paste the whole link here too.
    if code := codes.normalised(request.GET.get("code", "").strip().rstrip("/").rpartition("/")[2]):
        return redirect("join_cohort", codes.grouped(code[:32]))
    return render(request, "learn/cohorts/code.html")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("A learner is enrolled in a cohort once.")
def join(request: HttpRequest, code: str) -> HttpResponse:
    # A new learner comes here three times, and several classes may share one address.
    if not ratelimit.allow(f"join:{client_address(request)}", limit=600, per_seconds=300, burst=3000):
        return render(request, "429.html", status=429)
    cohort = cohorts.cohort_with_code(code)
    if cohort is None:
        return render(request, "learn/cohorts/code.html", {"unknown_code": code}, status=404)
    if not has_account(request.user):
        if request.method == "POST":  # The session ended while the page was open.
            return redirect("join_cohort", cohort.printed_code)
        return render(request, "learn/cohorts/join.html", {"cohort": cohort, "needs_account": True})
    user = current_user(request)
    if request.method == "POST":
        try:
            cohorts.join(cohort, user)
        except cohorts.CohortLimitError as error:
            messages.error(request, str(error))
            return redirect("join_cohort", cohort.printed_code)
        messages.success(request, _("You have joined %(cohort)s.") % {"cohort": cohort.name})
        return redirect("catalog")
    joined = cohort.enrolments.filter(user=user).exclude(origin=Enrolment.Origin.LISTED).exists()
    return render(request, "learn/cohorts/join.html", {"cohort": cohort, "joined": joined})


@account_required
@require_safe
def my_marks(request: HttpRequest, cohort_id: int) -> HttpResponse:
    enrolment = get_object_or_404(current_user(request).enrolments, cohort__pk=cohort_id)
    context = {"cohort": enrolment.cohort, "line": line_of(enrolment, now=timezone.now())}
    return render(request, "learn/cohorts/marks.html", context)


@account_required
@require_POST
@once
def leave(request: HttpRequest, cohort_id: int) -> HttpResponse:
    enrolment = get_object_or_404(current_user(request).enrolments, cohort__pk=cohort_id)
    cohorts.leave(enrolment.cohort, enrolment.user_id, now=timezone.now())
    messages.success(request, _("You have left %(cohort)s. Your progress is kept.") % {"cohort": enrolment.cohort.name})
    return redirect("account_settings")


@account_required
@require_POST
@once
def answer_invitation(request: HttpRequest, cohort_id: int) -> HttpResponse:
    user, choice = current_user(request), request.POST.get("choice")
    invitation = user.invitations.filter(cohort__pk=cohort_id).first()
    if invitation and choice == "accept":
        cohorts.accept_invitation(invitation.cohort, user)
    if enrolment := user.enrolments.filter(cohort__pk=cohort_id).first():
        messages.success(request, _("You have joined %(cohort)s.") % {"cohort": enrolment.cohort.name})
    elif invitation and choice == "decline":
        invitation.delete()
        messages.success(request, _("You have declined the invitation. Its instructors see nothing of your work."))
    elif not invitation:
        messages.info(request, _("That invitation had already been answered or withdrawn."))
    return redirect("catalog")


@login_not_required
@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("It sets one value, for the person whom its address names.", if_stale=None)
def mail_choice(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program's own "Unsubscribe" button posts here, with no cookie, and follows no redirect."""
    if (recipient := opting_out(token)) is None:
        raise Http404
    if request.method == "POST":
        recipient.accepts_cohort_mail = "accept" in request.POST
        recipient.save(update_fields=["accepts_cohort_mail"])
    return render(request, "learn/cohorts/mail.html", {"recipient": recipient})
