"""Which account a learner's launch opens. It is never one of staff, nor one that somebody holds and has not offered."""

import secrets

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction

from academy.accounts.mail import NO_MAIL_DOMAIN
from academy.accounts.models import LmsAccount, Platform, SignInLink, User
from academy.accounts.roles import Visitor, has_account, learners
from academy.classroom.lms.claims import Launch


def connected_account(launch: Launch) -> User | None:
    return User.objects.filter(lms_accounts__platform=launch.platform_id, lms_accounts__subject=launch.subject).first()


def may_connect(launch: Launch, visitor: Visitor) -> bool:
    """Whether the account that is signed in could become this learner's."""
    if not (isinstance(visitor, User) and has_account(visitor)) or visitor.has_role:
        return False
    return not visitor.lms_accounts.filter(platform=launch.platform_id).exists()


@transaction.atomic
def obvious_account(launch: Launch, visitor: Visitor) -> User | None:
    """The learner's account, which is made or connected if need be. None if they have to choose."""
    if user := connected_account(launch):
        return user
    if isinstance(visitor, User) and may_connect(launch, visitor):
        return connect_account(launch, visitor) if visitor.email == launch.email else connected_account(launch)
    _take_turns(launch)
    if _is_held(launch):
        return connected_account(launch)
    return connect_account(launch, None)


@transaction.atomic
def connect_account(launch: Launch, own: User | None) -> User:
    """Connect the learner's `own` account, or else one that nobody has used. A second call finds the first one's."""
    _take_turns(launch)
    if user := connected_account(launch):
        return user
    user = own if own and may_connect(launch, own) else _unused_account(launch)
    LmsAccount.objects.create(platform_id=launch.platform_id, subject=launch.subject, user=user)
    return user


def _unused_account(launch: Launch) -> User:
    email = launch.email if launch.email and not _is_held(launch) else f"{secrets.token_hex(6)}@{NO_MAIL_DOMAIN}"
    user, _created = User.objects.get_or_create_user(email, display_name=launch.name)
    # A roster may have made it, and printed a link that would let someone else choose its password.
    SignInLink.objects.filter(user=user).delete()
    return user


def _is_held(launch: Launch) -> bool:
    """Whether the address is that of an account that somebody has opened, or can."""
    unopened = learners().filter(
        last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX, socialaccount=None, lms_accounts=None
    )
    return User.objects.filter(email=launch.email).exists() and not unopened.filter(email=launch.email).exists()


def _take_turns(launch: Launch) -> None:
    Platform.objects.select_for_update(no_key=True).filter(pk=launch.platform_id).first()
