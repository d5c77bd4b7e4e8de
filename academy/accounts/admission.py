"""Who may make an account, under the site's policy, and whose account a provider's sign-in may claim."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core import signing
from django.http import HttpRequest
from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from academy.accounts.models import User
from academy.accounts.roles import learners

PROOF_LIFETIME = timedelta(days=3)
# Where allauth looks for an address that is confirmed before its account exists.
_PROVED_ADDRESS = "account_verified_email"
_OWN_PROVIDER = "openid_connect"


def is_in_domains(email: str) -> bool:
    return email.rpartition("@")[2].lower() in settings.SIGNUP_DOMAINS


def domains_in_words() -> str:
    return str(get_text_list(list(settings.SIGNUP_DOMAINS), _("or")))


def proves_by_mail() -> bool:
    return settings.SIGNUP == "domains" and bool(settings.EMAIL_HOST)


def proof_for(email: str) -> str:
    """What is mailed to an address, so that whoever reads its mail can sign up with it. Nothing is stored."""
    return signing.dumps(email, salt=__name__)


def accept_proof(request: HttpRequest, proof: str) -> bool:
    try:
        request.session[_PROVED_ADDRESS] = signing.loads(proof, salt=__name__, max_age=PROOF_LIFETIME)
    except signing.BadSignature:
        return False
    return True


def proved_address(request: HttpRequest) -> str:
    email = request.session.get(_PROVED_ADDRESS) or ""
    return email if settings.SIGNUP == "domains" and is_in_domains(email) else ""


def may_sign_up_with_password(request: HttpRequest) -> bool:
    if settings.SIGNUP == "open":
        return True
    email = proved_address(request)
    return bool(email) and (request.method != "POST" or request.POST.get("email", "").strip().lower() == email)


def may_sign_up_through(sociallogin: Any) -> bool:
    if settings.SIGNUP == "domains":
        return is_in_domains(_verified_address(sociallogin))
    return bool(settings.SIGNUP == "open" or (settings.SIGNUP == "sso" and _is_own_provider(sociallogin)))


def account_to_claim(sociallogin: Any) -> User | None:
    """A learner's account that nobody has opened, such as a roster's, whose address the site's provider vouches for.

    An account that has been opened may belong to someone else, who signed up with an address that is not theirs.
    """
    if not _is_own_provider(sociallogin) or not (email := _verified_address(sociallogin)):
        return None
    never_opened = learners().filter(last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX, socialaccount=None)
    return never_opened.filter(email=email, is_active=True, was_guest=False).first()


def _is_own_provider(sociallogin: Any) -> bool:
    return bool(sociallogin.provider.id == _OWN_PROVIDER)


def _verified_address(sociallogin: Any) -> str:
    """The address that the account would have, if the provider says that its holder has proved it."""
    first = next(iter(sociallogin.email_addresses), None)
    return str(first.email).lower() if first and first.verified else ""
