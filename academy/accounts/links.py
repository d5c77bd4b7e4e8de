"""One-use links that set a password, which is how people get in where there is no mail server."""

import hashlib
import secrets
from datetime import datetime, timedelta

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from academy.accounts import codes
from academy.accounts.models import Enrolment, SignInLink, User
from academy.site.origin import origin_of

LIFETIME = timedelta(days=14)


def issue_link(user: User, *, now: datetime, enrolment: Enrolment | None = None) -> SignInLink:
    """Make a link for the account, in place of any earlier one. An instructor's link names its enrolment."""
    link = SignInLink(user=user, seed=secrets.token_hex(16), enrolment=enrolment, expires_at=now + LIFETIME)
    link.digest = _digest(code_of(link))
    with transaction.atomic():
        # The second of two clicks waits here. It could not see the first one's link to delete it.
        User.objects.select_for_update().get(pk=user.pk)
        SignInLink.objects.filter(user=user).delete()
        link.save()
    return link


def code_of(link: SignInLink) -> str:
    # The password's hash is part of it, so that setting a password in any other way ends the link too.
    signature = salted_hmac("academy.accounts.links", f"{link.seed}:{link.user.password}", algorithm="sha256")
    return codes.spell(signature.digest(), 16)


def path_of(link: SignInLink) -> str:
    return reverse("account_link", args=[codes.grouped(code_of(link))])


def url_of(request: HttpRequest, link: SignInLink) -> str:
    return origin_of(request) + path_of(link)


def is_usable(link: SignInLink, *, now: datetime) -> bool:
    if link.expires_at <= now or not link.user.is_active:
        return False
    # The account may have become staff since an instructor made the link.
    if link.enrolment_id is not None and link.user.has_role:
        return False
    return constant_time_compare(link.digest, _digest(code_of(link)))


def usable_link(user: User, *, now: datetime) -> SignInLink | None:
    link = SignInLink.objects.filter(user=user).first()
    return link if link and is_usable(link, now=now) else None


def find_link(typed_code: str, *, now: datetime) -> SignInLink | None:
    link = SignInLink.objects.select_related("user").filter(digest=_digest(codes.normalised(typed_code))).first()
    return link if link and is_usable(link, now=now) else None


def use_link(link: SignInLink, password: str) -> bool:
    """Set the password, which signs the account out everywhere. False when another request used the link first."""
    link.user.set_password(password)
    with transaction.atomic():
        deleted, _ = SignInLink.objects.filter(pk=link.pk, digest=link.digest).delete()
        if deleted:
            link.user.save(update_fields=["password"])
    return bool(deleted)


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()
