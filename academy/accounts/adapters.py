"""Fits allauth to guests, to a site that may have no mail server, and to our proxy setting."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.core import ratelimit as allauth_limits
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator
from django.db import IntegrityError, transaction
from django.forms import BaseForm, CheckboxInput
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from academy.accounts import admission
from academy.accounts.client_address import client_address
from academy.accounts.guests import adopt_browser_time_zone, hidden_guest, keep_waiting, waiting_guest
from academy.accounts.mail import MAIL_NOT_SENT, mail_failed, noting_mail_failure
from academy.accounts.models import SignInLink, User
from academy.site.origin import origin_of

logger = logging.getLogger(__name__)
_MAX_EMAIL_LENGTH = 254
_REMEMBER = "remember"
_DOUBLE_PRESS_SECONDS = 10


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": gettext_lazy("That email and password do not match an account."),
        "email_taken": gettext_lazy("An account already has this email. Sign in instead."),
        "enter_current_password": gettext_lazy("That is not your current password."),
        "too_many_login_attempts": gettext_lazy("Too many failed attempts. Wait five minutes and try again."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return admission.may_sign_up_with_password(request)

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def clean_email(self, email: str) -> str:
        # allauth's forms take a longer address than its column, or ours, can hold.
        MaxLengthValidator(_MAX_EMAIL_LENGTH)(email)
        return email

    def save_user(self, request: HttpRequest, user: User, form: BaseForm, commit: bool = True) -> User:
        # Hashing the password is slow, so it comes before the transaction, which on SQLite stops every other writer.
        super().save_user(request, user, form, commit=False)
        try:
            with transaction.atomic():
                _begin_account(request, user)
                user.save()
        except IntegrityError:  # A double click: the first request has just made this account.
            next_url = request.POST.get("next") or reverse("home")
            if response := sign_in_again(request, "password1", next_url=get_next_redirect_url(request)):
                raise ImmediateHttpResponse(response) from None
            messages.info(request, self.error_messages["email_taken"])
            raise ImmediateHttpResponse(redirect_to_login(next_url)) from None
        return user

    def login(self, request: HttpRequest, user: User) -> None:
        remember = _ticked_remember(request) if request.method == "POST" else request.session.pop(_REMEMBER, False)
        if hidden_guest(request):
            # Django would delete the guest's session. If this reply is lost, it is the only key to their work.
            request.session = type(request.session)()
        super().login(request, user)
        request.session.set_expiry(None if remember else 0)
        adopt_browser_time_zone(request, user)

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **details)
        guest = hidden_guest(request) or waiting_guest(request)
        if guest and guest.pk != user.pk:
            keep_waiting(response, guest)
            response["Location"] = f"{reverse('account_merge')}?{urlencode({'next': response['Location']})}"
        return response

    def can_delete_email(self, email_address: EmailAddress) -> bool:
        return bool(email_address.email != email_address.user.email)

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        # A roster or a grant may have given the address to another account since the mail was sent.
        if User.objects.filter(email=email_address.email).exclude(pk=email_address.user_id).exists():
            return False
        return bool(super().confirm_email(request, email_address))

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account_settings")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return origin_of(self.request) + urlsplit(str(super().get_reset_password_from_key_url(key))).path

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return origin_of(request) + reverse("account_confirm_email", args=[emailconfirmation.key])

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        self._send_once(
            f"reset {email} {user.password}", partial(super().send_password_reset_mail, user, email, context)
        )

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        address = emailconfirmation.email_address
        send = partial(super().send_confirmation_mail, request, emailconfirmation, signup)
        self._send_once(f"confirm {address.pk} {address.email}", send)
        if mail_failed(request):
            # allauth would take the mail for sent, and ignore "Send the link again" for three minutes.
            allauth_limits.clear(request, action="confirm_email", key=address.email.lower())
            ready = _("Your account is ready, but the email that confirms your address could not be sent.")
            messages.error(request, ready if signup else MAIL_NOT_SENT)

    def send_sign_up_link(self, email: str, link: str) -> None:
        self._send_once(f"sign-up {email}", partial(self.send_mail, "account/email/sign_up", email, {"link": link}))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not settings.EMAIL_HOST:
            return
        # allauth would name the site after the request's Host.
        site = {"name": settings.SITE_NAME, "domain": urlsplit(origin_of(self.request)).netloc}
        with noting_mail_failure(self.request):
            super().send_mail(template_prefix, email, context | {"current_site": site})

    def _send_once(self, which: str, send: Callable[[], None]) -> None:
        """A second press, a moment after the mail has gone, sends no other."""
        key = f"mail:sent:{salted_hmac(__name__, which, algorithm='sha256').hexdigest()}"
        if not cache.get(key):
            send()
            cache.set(key, not mail_failed(self.request), _DOUBLE_PRESS_SECONDS)

    def add_message(self, request: HttpRequest, level: int, *args: Any, **kwargs: Any) -> None:
        # allauth would go on to say that the mail is on its way.
        if not (level == messages.INFO and mail_failed(request)):
            super().add_message(request, level, *args, **kwargs)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return admission.may_sign_up_through(sociallogin)

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if sociallogin.is_existing or sociallogin.state.get("process") != "login":
            return
        if account := admission.account_to_claim(sociallogin):
            with transaction.atomic():
                sociallogin.connect(request, account)
                # Whoever holds the printed link could otherwise still choose a password.
                SignInLink.objects.filter(user=account).delete()

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        user: User = super().populate_user(request, sociallogin, data)
        user.display_name = str(data.get("name") or "")[:150]
        return user

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> None:
        if exception := details.get("exception"):
            logger.warning("Sign-in through %s failed: %s", provider.name, exception)

    def save_user(self, request: HttpRequest, sociallogin: Any, form: BaseForm | None = None) -> User:
        with transaction.atomic():
            if form is None:  # With a form, allauth goes through AccountAdapter.save_user.
                _begin_account(request, sociallogin.user)
            user: User = super().save_user(request, sociallogin, form)
        return user


def sign_in_again(request: HttpRequest, password_field: str, *, next_url: str | None) -> HttpResponse | None:
    """Answer the repeat of a form that sets a password: sign in, if its `email` and password open an account by now.

    The first reply may have been lost, and the new session with it. This counts towards the limit on failed sign-ins.
    """
    email, password = request.POST.get("email", "").strip().lower(), request.POST.get(password_field)
    if not password or "\0" in email or not User.objects.filter(email=email).exists():
        return None
    try:
        user = get_adapter(request).authenticate(request, email=email, password=password)
    except ValidationError:
        return None
    return perform_login(request, user, redirect_url=next_url) if user else None


def note_remember_choice(request: HttpRequest) -> None:
    """Keep "Stay signed in" while the browser is away at a provider."""
    request.session[_REMEMBER] = _ticked_remember(request)


def _ticked_remember(request: HttpRequest) -> bool:
    return bool(CheckboxInput().value_from_datadict(request.POST, request.FILES, _REMEMBER))


def _begin_account(request: HttpRequest, account: User) -> None:
    """Make an unsaved account take over the row of the guest who is signing up, if there is one.

    No work has to move, so none can be lost or counted twice, and a Check that is under way still has its owner.
    """
    account.signed_up_at = timezone.now()
    visitor = hidden_guest(request)
    # A guest who arrived after the form was shown may be someone else. Their work is offered, as at sign-in.
    if visitor and request.POST.get("guest", visitor.storage_key) != visitor.storage_key:
        return
    # Read again under a lock, since another tab may have signed this guest up a moment ago.
    guest = visitor and User.objects.select_for_update().filter(pk=visitor.pk, is_guest=True).first()
    if guest:
        for field in ("pk", "storage_key", "created_at", "time_zone", "time_zone_known", "daily_goal"):
            setattr(account, field, getattr(guest, field))
        account.display_name = account.display_name or guest.display_name
        account.was_guest = True
        account._state.adding = False
