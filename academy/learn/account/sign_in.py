"""Signing up, in and out, and setting a password: allauth's views, made to bear a second press, and one-use links.

A form that opens an account names it by its own fields, so a stale tab may send it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import app_settings as allauth_settings
from allauth.account import views as allauth_views
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_login_redirect_url, get_next_redirect_url, perform_login
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core import mail, signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from academy.accounts import admission, links
from academy.accounts.adapters import sign_in_again
from academy.accounts.client_address import client_address
from academy.accounts.guests import hide_guest
from academy.accounts.mail import MAIL_NOT_SENT, mail_failed, noting_mail_failure
from academy.accounts.roles import account_required, has_account
from academy.accounts.submissions import idempotent, refuse_stale
from academy.learn.account.forms import NewPasswordForm
from academy.site import ratelimit

_View = Callable[..., HttpResponse]
_SIGNS_IN = "Once the password is set, the same fields sign its holder in."


def _repeat_signs_in(password_field: str, *, then: str | None = None) -> Callable[[_View], _View]:
    """If the view refuses a form because the same form has already set that password, sign in and go to `then`."""

    def decorate(view: _View) -> _View:
        @wraps(view)
        def wrapped(request: HttpRequest, **route: Any) -> HttpResponse:
            hide_guest(request)
            response = view(request, **route)
            # allauth answers a script in JSON, where 200 means that it worked.
            if request.method != "POST" or response.status_code not in (200, 410) or get_adapter().is_ajax(request):
                return response
            next_url = get_next_redirect_url(request) or (then and reverse(then))
            return sign_in_again(request, password_field, next_url=next_url) or response

        return wrapped

    return decorate


def _for_strangers(view: _View, request: HttpRequest) -> HttpResponse:
    if request.method != "POST" and has_account(request.user):
        return redirect(get_login_redirect_url(request))
    return view(request)


@login_not_required
@idempotent("Signing in again gives the same account, and the same offer of a guest's work.", if_stale=None)
def sign_in(request: HttpRequest) -> HttpResponse:
    hide_guest(request)
    return _for_strangers(allauth_views.login, request)


@login_not_required
@idempotent(_SIGNS_IN, if_stale=None)
@_repeat_signs_in("password1")
def sign_up(request: HttpRequest) -> HttpResponse:
    allowance = f"sign-ups:{client_address(request)}"
    if request.method == "POST" and not ratelimit.allow(allowance, limit=3600, per_seconds=3600, burst=1000):
        return render(request, "429.html", status=429)
    if "proof" in request.GET and not admission.accept_proof(request, request.GET["proof"]):
        messages.error(request, _("That link is incomplete, or more than three days old. Ask for a new one."))
    return _for_strangers(allauth_views.signup, request)


def _signed_out_already(request: HttpRequest) -> HttpResponse:
    if has_account(request.user):
        refuse_stale(request)
    messages.success(request, _("You are signed out."))
    return redirect(settings.LOGOUT_REDIRECT_URL or "home")


@login_not_required
@idempotent("Whoever is signed out is told so.", if_stale=_signed_out_already)
def sign_out(request: HttpRequest) -> HttpResponse:
    hide_guest(request)
    response: HttpResponse = allauth_views.logout(request)
    return response


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent(_SIGNS_IN, if_stale=None)
@_repeat_signs_in("password", then="catalog")
def use_link(request: HttpRequest, code: str) -> HttpResponse:
    """Only a POST uses the link up, so a chat program that fetches it for a preview does no harm."""
    if not ratelimit.allow(f"links:{client_address(request)}", limit=600, per_seconds=300, burst=3000):
        return render(request, "429.html", status=429)
    link = links.find_link(code, now=timezone.now())
    if link is None:
        return render(request, "learn/account/link_expired.html", status=410)
    form = NewPasswordForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "learn/account/link.html", {"form": form, "holder": link.user})
    if not links.use_link(link, form.cleaned_data["password"]):
        return render(request, "learn/account/link_expired.html", status=410)
    response: HttpResponse = perform_login(request, link.user, redirect_url=reverse("catalog"))
    return response


class _ResetPasswordView(allauth_views.PasswordResetView):  # type: ignore[misc]
    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if not form.users and response.status_code == 302:
            # Otherwise an outage would tell which addresses have an account.
            with noting_mail_failure(self.request), mail.get_connection():
                pass
        if mail_failed(self.request):
            form.add_error(None, MAIL_NOT_SENT)
            response = self.render_to_response(self.get_context_data(form=form), status=503)
        return response


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent("A second press sends no second mail, and a later one sends a link that works beside the first.")
def reset_password(request: HttpRequest) -> HttpResponse:
    hide_guest(request)
    if not settings.EMAIL_HOST:
        return render(request, "learn/account/reset_without_mail.html")
    response: HttpResponse = _ResetPasswordView.as_view()(request)
    return response


@login_not_required
@idempotent(_SIGNS_IN, if_stale=None)
@_repeat_signs_in("password1")
def reset_password_from_key(request: HttpRequest, uidb36: str, key: str) -> HttpResponse:
    response: HttpResponse = allauth_views.password_reset_from_key(request, uidb36=uidb36, key=key)
    return response


def _password_saved_already(request: HttpRequest) -> HttpResponse:
    """A new password ends the session that sent it, so its repeat comes from a stranger."""
    if has_account(request.user):
        refuse_stale(request)
    hide_guest(request)
    response = sign_in_again(request, "password1", next_url=reverse("account_settings")) or refuse_stale(request)
    messages.success(request, _("Your password has been saved."))
    return response


@idempotent(_SIGNS_IN, if_stale=_password_saved_already)
@_repeat_signs_in("password1", then="account_settings")
def change_password(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = allauth_views.password_change(request)
    return response


@idempotent(_SIGNS_IN, if_stale=_password_saved_already)
@account_required
def set_password(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = allauth_views.password_set(request)
    return response


@account_required
@idempotent("An account has one address waiting, and a second press sends no second mail.")
def change_email(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_HOST:
        messages.info(request, _("This site sends no mail, so only an admin can change your email."))
        return redirect("account_settings")
    response: HttpResponse = allauth_views.email(request)
    return response


@login_not_required
@idempotent("An address that is confirmed already is said to be.", if_stale=None)
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    hide_guest(request)
    try:
        response: HttpResponse = allauth_views.confirm_email(request, key=key)
    except Http404:  # allauth's answer to a POST whose link is used or has expired.
        if not (address := _confirmed_by(key)):
            return redirect("account_confirm_email", key)
        messages.success(request, _("%(email)s is confirmed.") % {"email": address.email})
        return redirect("catalog")
    return response


def _confirmed_by(key: str) -> EmailAddress | None:
    try:
        address_id = signing.loads(key, salt=allauth_settings.SALT)
    except signing.BadSignature:
        return None
    return EmailAddress.objects.filter(pk=address_id, verified=True).first()
