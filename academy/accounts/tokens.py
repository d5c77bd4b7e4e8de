"""Making, revoking and recognising the tokens that open /mcp."""

import hashlib
import secrets
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import DatabaseError
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from academy.accounts.models import AccessToken, User

MAX_TOKENS = 10
_MAX_REVOKED = 100
# Lets people, and scanners of leaked secrets, tell what the text is.
_PREFIX = "academy_"
_LAST_USED_PRECISION = timedelta(minutes=10)


class TokenError(Exception):
    """No token was made. The message is for the learner."""


def tokens_of(user: User) -> QuerySet[AccessToken]:
    return user.access_tokens.filter(revoked_at=None).order_by("pk")


def make_token(user: User, name: str, *, submission: str, now: datetime) -> str:
    """Return the secret. The same `submission` and name give the same one, so a lost reply can be asked for again."""
    sent = ascii((user.storage_key, submission or secrets.token_hex(), name))
    secret = _PREFIX + salted_hmac(__name__, sent, algorithm="sha256").hexdigest()[:40]
    if tokens_of(user).exclude(digest=_digest(secret)).count() >= MAX_TOKENS:
        raise TokenError(_("You have %(most)s tokens, which is the limit. Revoke one first.") % {"most": MAX_TOKENS})
    token, _is_new = user.access_tokens.get_or_create(
        digest=_digest(secret), defaults={"name": name, "created_at": now}
    )
    if token.revoked_at:
        raise TokenError(_("That token has been revoked. Make a new one."))
    return secret


def revoke_token(user: User, token_id: int, *, now: datetime) -> None:
    tokens_of(user).filter(pk=token_id).update(revoked_at=now)
    oldest = user.access_tokens.exclude(revoked_at=None).order_by("-revoked_at")[_MAX_REVOKED:]
    user.access_tokens.filter(pk__in=list(oldest.values_list("pk", flat=True))).delete()


def holder_of(secret: str, *, now: datetime) -> User | None:
    """Whom the token acts for, if it is still good. Using it counts as a visit."""
    good = AccessToken.objects.filter(digest=_digest(secret), revoked_at=None, user__is_active=True)
    if (token := good.select_related("user").first()) is None:
        return None
    if token.last_used_at is None or now - token.last_used_at >= _LAST_USED_PRECISION:
        with suppress(DatabaseError):  # Reading goes on while the disk is full.
            AccessToken.objects.filter(pk=token.pk).update(last_used_at=now)
            User.objects.filter(pk=token.user_id).update(last_seen=now)
    return token.user


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
