"""The ways in and out that allauth does not have: one-use links, and what becomes of a guest."""

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from academy.accounts import guests, links
from academy.accounts.addresses import client_address
from academy.accounts.middleware import hide_guest
from academy.accounts.models import User
from academy.accounts.roles import account_required, current_user
from academy.accounts.waiting import waiting_guest
from academy.learn.account.actions import merge_guest
from academy.learn.account.forms import NewPasswordForm
from academy.progress.standing import completed_lesson_ids, standing_of
from academy.site import ratelimit

page_with_form = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@page_with_form
def use_link(request: HttpRequest, code: str) -> HttpResponse:
    """Only a POST uses the link up, so a chat program that fetches it for a preview does no harm."""
    if not ratelimit.allow(f"links:{client_address(request)}", limit=600, per_seconds=300):
        return render(request, "429.html", status=429)
    link = links.find_link(code, now=timezone.now())
    if link is None:
        return render(request, "learn/account/link_expired.html", status=410)
    form = NewPasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "learn/account/link.html", {"form": form, "holder": link.user})
    # Before the password changes, since that would end a session which the holder already has.
    hide_guest(request)
    if not links.use_link(link, form.cleaned_data["password"]):
        return render(request, "learn/account/link_expired.html", status=410)
    response: HttpResponse = perform_login(request, link.user, redirect_url=reverse("catalog"))
    return response


@never_cache
@page_with_form
def reset_password(request: HttpRequest) -> HttpResponse:
    hide_guest(request)
    if not settings.EMAIL_HOST:
        return render(request, "learn/account/reset_without_mail.html")
    response: HttpResponse = allauth_views.password_reset(request)
    return response


@never_cache
@account_required
@page_with_form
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
@page_with_form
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
