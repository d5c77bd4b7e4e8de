"""Fits allauth to guests, to a site that may have no mail server, and to our proxy setting."""

import logging
from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.validators import MaxLengthValidator
from django.db import IntegrityError, transaction
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from academy.accounts.client_address import client_address
from academy.accounts.guests import adopt_browser_time_zone
from academy.accounts.middleware import hidden_guest
from academy.accounts.models import User
from academy.accounts.waiting import keep_waiting

logger = logging.getLogger(__name__)
_MAX_EMAIL_LENGTH = 254


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "email_password_mismatch": gettext_lazy("That email and password do not match an account."),
        "email_taken": gettext_lazy("An account already has this email. Sign in instead."),
        "enter_current_password": gettext_lazy("That is not your current password."),
        "too_many_login_attempts": gettext_lazy("Too many failed attempts. Wait five minutes and try again."),
    }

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
            messages.info(request, self.error_messages["email_taken"])
            next_url = request.POST.get("next") or reverse("home")
            raise ImmediateHttpResponse(redirect_to_login(next_url)) from None
        return user

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        request.session.set_expiry(None)
        adopt_browser_time_zone(request, user)

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        response: HttpResponse = super().post_login(request, user, **details)
        guest = hidden_guest(request)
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

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not settings.EMAIL_HOST:
            return
        try:
            super().send_mail(template_prefix, email, context)
        except OSError:  # smtplib's errors are of this kind too.
            logger.exception("Could not send mail through %s", settings.EMAIL_HOST)
            self.request.mail_failed = True
            messages.error(self.request, _("The email could not be sent. Try again later, or tell an admin."))

    def add_message(self, request: HttpRequest, level: int, *args: Any, **kwargs: Any) -> None:
        # allauth would go on to say that the mail is on its way.
        if not (level == messages.INFO and getattr(request, "mail_failed", False)):
            super().add_message(request, level, *args, **kwargs)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> User:
        user: User = super().populate_user(request, sociallogin, data)
        user.display_name = str(data.get("name") or "")[:150]
        return user

    def save_user(self, request: HttpRequest, sociallogin: Any, form: BaseForm | None = None) -> User:
        with transaction.atomic():
            if form is None:  # With a form, allauth goes through AccountAdapter.save_user.
                _begin_account(request, sociallogin.user)
            user: User = super().save_user(request, sociallogin, form)
        return user


def _begin_account(request: HttpRequest, account: User) -> None:
    """Make an unsaved account take over the row of the guest who is signing up, if there is one.

    No work has to move, so none can be lost or counted twice, and a Check that is under way still has its owner.
    """
    account.signed_up_at = timezone.now()
    visitor = hidden_guest(request)
    # Read again under a lock, since another tab may have signed this guest up a moment ago.
    guest = visitor and User.objects.select_for_update().filter(pk=visitor.pk, is_guest=True).first()
    if guest:
        for field in ("pk", "storage_key", "created_at", "time_zone", "time_zone_known", "daily_goal"):
            setattr(account, field, getattr(guest, field))
        account.display_name = account.display_name or guest.display_name
        account.was_guest = True
        account._state.adding = False
