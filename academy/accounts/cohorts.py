"""Making a cohort, getting into one, and what that lets its instructors do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from academy.accounts import codes, links
from academy.accounts.models import Adjustment, Cohort, Enrolment, Invitation, SignInLink, User
from academy.accounts.models.cohorts import new_join_code
from academy.accounts.roles import learners
from academy.accounts.searching import by_name

MAX_COHORTS_PER_INSTRUCTOR = 1000
# Enrolled and invited together.
MAX_LEARNERS_PER_COHORT = 10_000
_DOUBLE_PRESS = timedelta(minutes=2)
_RECORDED = ("name", "email", "student_number")

Outcome = Literal["create", "claim", "invite", "invited", "enrolled", "staff"]


class CohortLimitError(Exception):
    """Its message names the limit, and says what to do."""


@dataclass(frozen=True)
class Entry:
    """A learner on a roster."""

    line: int
    email: str
    name: str
    student_number: str = ""


@dataclass(frozen=True)
class PlannedEntry:
    entry: Entry
    outcome: Outcome
    user: User | None


@transaction.atomic
def create_cohort(instructor: User, name: str, *, now: datetime) -> Cohort:
    """The same name a moment later, from this tab or another, gives the same cohort."""
    User.objects.select_for_update(no_key=True).get(pk=instructor.pk)
    if twin := instructor.cohorts_taught.filter(name=name, created_at__gt=now - _DOUBLE_PRESS).first():
        return twin
    if instructor.cohorts_taught.count() >= MAX_COHORTS_PER_INSTRUCTOR:
        message = _("An instructor can have at most %(most)s cohorts. Delete one that has finished.")
        raise CohortLimitError(message % {"most": MAX_COHORTS_PER_INSTRUCTOR})
    return instructor.cohorts_taught.create(
        name=name, created_at=now, time_zone=instructor.time_zone, language=get_language() or ""
    )


def cohort_with_code(typed_code: str) -> Cohort | None:
    return Cohort.objects.filter(join_code=codes.normalised(typed_code), is_open=True).first()


def replace_join_code(cohort: Cohort) -> None:
    cohort.join_code = new_join_code()
    cohort.save(update_fields=["join_code"])


@transaction.atomic
def join(cohort: Cohort, user: User) -> None:
    """Enrol a learner at their own request, which also accepts an invitation, or a roster that listed them."""
    if accept_invitation(cohort, user):
        return
    own = cohort.enrolments.filter(user=user)
    if own.exists():
        own.filter(origin=Enrolment.Origin.LISTED).update(origin=Enrolment.Origin.JOINED)
    else:
        _check_room(cohort, 1)
        _enrol(cohort, user, Enrolment.Origin.JOINED)


@transaction.atomic
def join_from_lms(cohort: Cohort, user: User, *, name: str, email: str, student_number: str) -> None:
    """Enrol a learner whom the cohort's LMS has sent, under the name that it gave unless a roster gave one."""
    if not accept_invitation(cohort, user) and not cohort.enrolments.filter(user=user).exists():
        _check_room(cohort, 1)
        _enrol(cohort, user, Enrolment.Origin.LMS, name=name, email=email, student_number=student_number)


@transaction.atomic
def leave(cohort: Cohort, user_id: int, *, now: datetime) -> None:
    """End an enrolment. If the cohort has assignments, it keeps the marks that the learner had by now."""
    lock_cohort(cohort)
    enrolment = cohort.enrolments.filter(user__pk=user_id).first()
    if enrolment is None:
        return
    if cohort.assignments.exists():
        record = {field: getattr(enrolment, field) for field in _RECORDED}
        cohort.former_enrolments.update_or_create(user_id=user_id, defaults=record | {"left_at": now})
    enrolment.delete()


@transaction.atomic
def forget_former_learner(cohort: Cohort, user_id: int) -> None:
    deleted, _counts = cohort.former_enrolments.filter(user__pk=user_id).delete()
    if deleted:
        Adjustment.objects.filter(assignment__cohort=cohort, user__pk=user_id).delete()


@transaction.atomic
def accept_invitation(cohort: Cohort, user: User) -> bool:
    """Enrol the learner if they are invited, and say whether they were."""
    lock_cohort(cohort)
    invitation = cohort.invitations.filter(user=user).first()
    if invitation is None:
        return False
    _enrol(cohort, user, Enrolment.Origin.INVITED, **{field: getattr(invitation, field) for field in _RECORDED})
    invitation.delete()
    return True


def may_reset_password(enrolment: Enrolment) -> bool:
    """A reset link opens the account to whoever holds it, so typing someone's address is not enough to get one."""
    agreed = enrolment.origin not in (Enrolment.Origin.LISTED, Enrolment.Origin.LMS)
    return agreed and enrolment.user.is_active and not enrolment.user.has_role


def plan_import(cohort: Cohort, entries: Sequence[Entry], *, now: datetime) -> list[PlannedEntry]:
    emails = [entry.email for entry in entries]
    accounts = User.objects.in_bulk(emails, field_name="email")
    unclaimed = _unclaimed(now).in_bulk(emails, field_name="email")
    enrolled = set(cohort.enrolments.values_list("user_id", flat=True))
    invited = set(cohort.invitations.values_list("user_id", flat=True))

    def outcome(user: User | None) -> Outcome:
        if user is None:
            return "create"
        if user.has_role:
            return "staff"
        if user.email in unclaimed:
            return "claim"
        if user.pk in enrolled:
            return "enrolled"
        return "invited" if user.pk in invited else "invite"

    return [PlannedEntry(entry, outcome(accounts.get(entry.email)), accounts.get(entry.email)) for entry in entries]


@transaction.atomic
def import_roster(cohort: Cohort, entries: Sequence[Entry], *, now: datetime) -> list[PlannedEntry]:
    """Enrol the newcomers and invite those who hold an account: everyone or no one. A second import changes nothing."""
    lock_cohort(cohort)
    # Always in the same order, so that two cohorts' imports of the same newcomers cannot deadlock.
    planned = sorted(plan_import(cohort, entries, now=now), key=lambda item: item.entry.email)
    _check_room(cohort, sum(item.outcome in ("create", "claim", "invite") for item in planned))
    done = {item.entry.email: _enrol_or_invite(cohort, item, now) for item in planned}
    return [done[entry.email] for entry in entries]


def unused_links(cohort: Cohort, *, now: datetime) -> list[SignInLink]:
    found = SignInLink.objects.filter(enrolment__cohort=cohort).select_related("user")
    return [link for link in found.order_by(by_name("user__"), "pk") if links.is_usable(link, now=now)]


@transaction.atomic
def renew_links(cohort: Cohort, *, now: datetime) -> int:
    """Give a link to each learner who has never signed in and has none that works, whoever made it. Say how many."""
    lock_cohort(cohort)
    made = 0
    for invitation in cohort.invitations.filter(user__in=_unclaimed(now)).select_related("user").order_by("email"):
        made += _claim(cohort, invitation.user, invitation, now)
    newcomers = cohort.enrolments.filter(user__last_login=None).select_related("user__sign_in_link")
    for enrolment in newcomers.order_by("user__email"):
        link = getattr(enrolment.user, "sign_in_link", None)
        if link and links.is_usable(link, now=now):
            continue
        if may_reset_password(enrolment):
            links.issue_link(enrolment.user, now=now, enrolment=enrolment)
            made += 1
        else:
            made += _claim(cohort, enrolment.user, enrolment, now)
    return made


def lock_cohort(cohort: Cohort) -> None:
    """Make changes to a cohort take turns. The second of two clicks then finds the first one's rows."""
    Cohort.objects.select_for_update(no_key=True).filter(pk=cohort.pk).first()


def _check_room(cohort: Cohort, newcomers: int) -> None:
    if newcomers and cohort.enrolments.count() + cohort.invitations.count() + newcomers > MAX_LEARNERS_PER_COHORT:
        message = _("A cohort holds at most %(most)s learners, and this one has no room for more.")
        raise CohortLimitError(message % {"most": MAX_LEARNERS_PER_COHORT})


def _unclaimed(now: datetime) -> QuerySet[User]:
    """Accounts that nobody has opened, and to which nobody holds or can make a link, such as a deleted cohort's.

    They hold no work, so a roster may treat them as it does a new address.
    """
    in_a_cohort = Enrolment.objects.filter(user=OuterRef("pk")).exclude(origin=Enrolment.Origin.LISTED)
    never_opened = learners().filter(last_login=None, password__startswith=UNUSABLE_PASSWORD_PREFIX, socialaccount=None)
    real = never_opened.filter(is_active=True, is_guest=False, was_guest=False, is_simulated=False)
    return real.exclude(Exists(in_a_cohort)).exclude(sign_in_link__expires_at__gt=now)


def _enrol_or_invite(cohort: Cohort, item: PlannedEntry, now: datetime) -> PlannedEntry:
    entry, user = item.entry, item.user
    if user is None:
        user, created = User.objects.get_or_create_user(entry.email, display_name=entry.name, signed_up_at=now)
        if created:
            enrolment = cohort.enrolments.create(user=user, origin=Enrolment.Origin.CREATED, **_as_listed(entry, now))
            links.issue_link(user, now=now, enrolment=enrolment)
            return item
    elif item.outcome == "claim":
        if _claim(cohort, user, entry, now):
            User.objects.filter(pk=user.pk).update(display_name=entry.name or user.display_name)
            return item
    elif item.outcome != "invite":
        if given := {field: getattr(entry, field) for field in ("name", "student_number") if getattr(entry, field)}:
            for rows in (cohort.enrolments, cohort.invitations):
                rows.filter(user=user).update(**given)
        return item
    # Also reached when another request has made or claimed the account since the plan was drawn up.
    if user.has_role:
        return PlannedEntry(entry, "staff", user)
    as_listed = {"email": entry.email, "name": entry.name, "student_number": entry.student_number, "created_at": now}
    cohort.invitations.get_or_create(user=user, defaults=as_listed)
    return PlannedEntry(entry, "invite", user)


def _claim(cohort: Cohort, user: User, listed: Entry | Invitation | Enrolment, now: datetime) -> bool:
    """Enrol the account as one that this cohort's roster made, if it is still unclaimed."""
    User.objects.select_for_update().filter(pk=user.pk).first()
    if not _unclaimed(now).filter(pk=user.pk).exists():
        return False
    cohort.invitations.filter(user=user).delete()
    enrolment = _enrol(cohort, user, Enrolment.Origin.CREATED, **_as_listed(listed, now))
    links.issue_link(user, now=now, enrolment=enrolment)
    return True


def _as_listed(listed: Entry | Invitation | Enrolment, now: datetime) -> dict[str, object]:
    return {field: getattr(listed, field) for field in _RECORDED} | {"joined_at": now}


def _enrol(cohort: Cohort, user: User, origin: Enrolment.Origin, **fields: object) -> Enrolment:
    """Someone who comes back gets their old record, apart from what is given now."""
    former = cohort.former_enrolments.filter(user=user)
    record = {**(former.values(*_RECORDED).first() or {}), **{name: value for name, value in fields.items() if value}}
    former.delete()
    return cohort.enrolments.update_or_create(user=user, defaults=record | {"origin": origin})[0]
