"""The sign-in views that allauth lacks, or that stand in front of its own."""

from allauth.account import views as allauth_views
from allauth.account.utils import perform_login
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from academy.accounts import links
from academy.accounts.client_address import client_address
from academy.accounts.middleware import hide_guest
from academy.learn.account.forms import NewPasswordForm
from academy.site import ratelimit


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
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
@require_http_methods(["GET", "HEAD", "POST"])
def reset_password(request: HttpRequest) -> HttpResponse:
    hide_guest(request)
    if not settings.EMAIL_HOST:
        return render(request, "learn/account/reset_without_mail.html")
    response: HttpResponse = allauth_views.password_reset(request)
    return response
