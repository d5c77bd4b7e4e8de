"""A learner's settings and data: editing, exporting, merging a guest's into an account, and deleting."""

from allauth.account import views as allauth_views
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from academy.accounts import guests
from academy.accounts.grants import is_last_admin
from academy.accounts.models import User
from academy.accounts.roles import account_required, current_user
from academy.accounts.waiting import waiting_guest
from academy.learn.account.actions import export_everything, merge_guest
from academy.learn.account.forms import DeleteAccountForm, SettingsForm
from academy.progress.standing import completed_lesson_ids, standing_of
from academy.site import ratelimit


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit_settings(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = SettingsForm(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        form.save()
        messages.success(request, _("Your settings have been saved."))
        return redirect("account_settings")
    context = {
        "form": form,
        "enrolments": user.enrolments.select_related("cohort").order_by("cohort__name"),
        "has_mail": bool(settings.EMAIL_HOST),
        "has_providers": bool(settings.SOCIALACCOUNT_PROVIDERS),
    }
    return render(request, "learn/account/settings.html", context)


@account_required
def change_email(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        messages.info(request, _("This site sends no mail, so only an admin can change your email."))
        return redirect("account_settings")
    response: HttpResponse = allauth_views.email(request)
    return response


@never_cache
@login_required
@require_safe
def export_data(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    if not ratelimit.allow(f"export:{user.pk}", limit=10, per_seconds=300):
        return render(request, "429.html", status=429)
    return JsonResponse(
        export_everything(user, now=timezone.now()),
        json_dumps_params={"indent": 2},
        headers={"Content-Disposition": 'attachment; filename="mcp-academy-data.json"'},
    )


@never_cache
@account_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete_account(request: HttpRequest) -> HttpResponse:
    user = current_user(request)
    form = DeleteAccountForm(user, request.POST if request.method == "POST" else None)
    last_admin = is_last_admin(user)
    if last_admin or not form.is_valid():
        return render(request, "learn/account/delete.html", {"form": form, "last_admin": last_admin})
    guests.forget(request, user)
    messages.success(request, _("Your account and all your work have been deleted."))
    return redirect("catalog")


@never_cache
@account_required
@require_http_methods(["GET", "HEAD", "POST"])
def merge(request: HttpRequest) -> HttpResponse:
    guest = waiting_guest(request)
    choice = request.POST.get("choice")
    if guest and choice == "merge":
        merge_guest(guest, current_user(request))
        messages.success(request, _("The guest’s progress is now part of your account."))
    elif guest and choice == "discard":
        guest.delete()
    elif guest:
        return render(request, "learn/account/merge.html", {"work": _work_of(guest), "next": _next_url(request)})
    return redirect(_next_url(request))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def start_fresh(request: HttpRequest) -> HttpResponse:
    guest = request.user
    if not (guest.is_authenticated and guest.is_guest):
        return redirect(_next_url(request))
    if request.method != "POST":
        return render(request, "learn/account/start_fresh.html", {"work": _work_of(guest), "next": _next_url(request)})
    guests.forget(request, guest)
    messages.success(request, _("The guest’s progress has been deleted. You are starting fresh."))
    return redirect(_next_url(request))


def _work_of(guest: User) -> dict[str, int]:
    return {
        "xp": standing_of(guest, timezone.now()).xp,
        "lessons": len(completed_lesson_ids(guest)),
        "drafts": guest.drafts.count(),
    }


def _next_url(request: HttpRequest) -> str:
    url = request.POST.get("next") or request.GET.get("next", "")
    # redirect() would take anything without a slash for the name of a route.
    is_safe = "/" in url and url_has_allowed_host_and_scheme(url, {request.get_host()}, request.is_secure())
    return url if is_safe else reverse("catalog")
