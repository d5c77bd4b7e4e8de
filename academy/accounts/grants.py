"""Giving and taking roles."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from academy.accounts.links import issue_link
from academy.accounts.models import SignInLink, User
from academy.accounts.roles import Role

_COLUMNS: dict[Role, tuple[str, ...]] = {
    "admin": ("is_superuser", "is_staff"),
    "author": ("is_author",),
    "instructor": ("is_instructor",),
}


class LastAdminError(PermissionDenied):
    """The last admin was about to be deleted, switched off or to lose the role."""


@dataclass(frozen=True)
class Grant:
    user: User
    link: SignInLink
    created: bool
    # Whether the account's earlier password, providers and sessions were ended.
    locked_out: bool


@transaction.atomic
def grant_role(email: str, role: Role, *, now: datetime, keep_password: bool = False) -> Grant:
    """Create or promote the account with that address.

    Anyone can register an address that is not theirs, and an instructor may have chosen a learner's password. So a
    learner's account that becomes staff opens only to the holder of the new link, unless `keep_password` is given.
    """
    user, created = User.objects.get_or_create_user(email)
    user = User.objects.select_for_update().get(pk=user.pk)
    locked_out = not (created or keep_password or user.has_role)
    if locked_out:
        _end_every_way_in(user)
    for column in _COLUMNS[role]:
        setattr(user, column, True)
    user.is_active = True
    user.save()
    return Grant(user, issue_link(user, now=now), created, locked_out)


@transaction.atomic
def revoke_role(user: User, role: Role) -> None:
    """An instructor's cohorts stay theirs, out of their reach until they have the role again."""
    if role == "admin":
        keep_an_admin([user.pk])
    for column in _COLUMNS[role]:
        setattr(user, column, False)
    user.save(update_fields=_COLUMNS[role])


def roles_of(user: User) -> list[Role]:
    """The roles that were granted, without those that being an admin implies."""
    return [role for role, columns in _COLUMNS.items() if getattr(user, columns[0])]


def is_last_admin(user: User) -> bool:
    return user.is_superuser and not _admins().exclude(pk=user.pk).exists()


def keep_an_admin(leaving: Collection[int]) -> None:
    """Raise `LastAdminError` if no admin would be left. Call it in the transaction that removes these users."""
    if not _admins().filter(pk__in=leaving).exists():
        return
    # The lock stops two admins from removing each other at the same moment.
    admins = set(_admins().select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    if admins <= set(leaving):
        raise LastAdminError(_("The site would be left with no admin. Make someone else an admin first."))


def _admins() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True)


def _end_every_way_in(user: User) -> None:
    # Sessions are signed with the password's hash, so they end with it.
    user.set_unusable_password()
    SocialAccount.objects.filter(user=user).delete()
    # A second address could still receive a password reset.
    EmailAddress.objects.filter(user=user).exclude(email=user.email).delete()
