"""Sending mail through a server that may be down, and telling the request when it was."""

import base64
import logging
import smtplib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core import signing
from django.core.cache import cache
from django.core.mail.backends import smtp
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from academy.accounts.models import User

logger = logging.getLogger(__name__)

MAIL_NOT_SENT = _("The email could not be sent. Try again later, or tell an admin.")
# Of the addresses that are made up for learners whose LMS gives none that is free.
NO_MAIL_DOMAIN = "lms.invalid"
_FAILED = "_mail_failed"
_HANGING, _PAUSE_SECONDS = "mail:hanging", 20


@contextmanager
def noting_mail_failure(request: HttpRequest) -> Iterator[None]:
    """Log a failure to send, and leave it for `mail_failed` to find. allauth has no way to return one."""
    try:
        yield
    # smtplib's errors are OSErrors. A sender or a host name that cannot be encoded is a ValueError.
    except (OSError, ValueError):
        logger.exception("Could not send mail through %s", settings.EMAIL_HOST)
        setattr(request, _FAILED, True)


def mail_failed(request: HttpRequest) -> bool:
    return hasattr(request, _FAILED)


def opt_out_path(user: User) -> str:
    """The page that stops cohorts' mail to this person, who may never have signed in."""
    return reverse("cohort_mail_choice", args=[signing.Signer(salt=__name__, sep=".").sign(str(user.pk))])


def opting_out(token: str) -> User | None:
    try:
        return User.objects.filter(pk=int(signing.Signer(salt=__name__, sep=".").unsign(token))).first()
    except signing.BadSignature:
        return None


class EmailBackend(smtp.EmailBackend):
    """Django's, for passwords that are not ASCII and servers that hang too."""

    def open(self) -> bool | None:
        # Each try holds one of the site's few threads until it times out, and a class signs up all at once.
        if cache.get(_HANGING):
            raise TimeoutError("The mail server timed out a moment ago.")
        try:
            return self._open()
        except OSError as error:
            # smtplib reports a greeting that never comes as a disconnection.
            if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
                cache.set(_HANGING, True, _PAUSE_SECONDS)
            raise

    def _open(self) -> bool | None:
        password, credentials = self.password, f"\0{self.username}\0{self.password}"
        if self.connection or credentials.isascii():
            return super().open()
        # smtplib signs in with ASCII alone, although AUTH PLAIN takes UTF-8. With no password, Django only connects.
        self.password = ""
        try:
            opened = super().open()
        finally:
            self.password = password
        if self.connection:
            self._sign_in(self.connection, credentials)
        return opened

    def _sign_in(self, connection: smtplib.SMTP, credentials: str) -> None:
        connection.ehlo_or_helo_if_needed()
        code, reply = connection.docmd("AUTH", f"PLAIN {base64.b64encode(credentials.encode()).decode()}")
        if code != 235:
            self.close()
            raise smtplib.SMTPAuthenticationError(code, reply)
