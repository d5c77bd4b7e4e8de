"""Getting into a cohort, and what that lets its instructors do."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from django.db import transaction

from academy.accounts import codes, links
from academy.accounts.models import Cohort, Enrolment, SignInLink, User
from academy.accounts.models.cohorts import new_join_code
from academy.accounts.rosters import Entry
from academy.accounts.searching import by_name


@dataclass(frozen=True)
class PlannedEntry:
    entry: Entry
    outcome: Literal["create", "add", "enrolled", "staff"]
    user: User | None


def cohort_with_code(typed_code: str) -> Cohort | None:
    return Cohort.objects.filter(join_code=codes.normalised(typed_code), is_open=True).first()


def replace_join_code(cohort: Cohort) -> None:
    cohort.join_code = new_join_code()
    cohort.save(update_fields=["join_code"])


def join(cohort: Cohort, user: User) -> None:
    """Enrol a learner at their own request, which is also how they agree to a roster that listed them."""
    Enrolment.objects.get_or_create(cohort=cohort, user=user, defaults={"origin": Enrolment.Origin.JOINED})
    cohort.enrolments.filter(user=user, origin=Enrolment.Origin.LISTED).update(origin=Enrolment.Origin.JOINED)


def may_reset_password(enrolment: Enrolment) -> bool:
    """A reset link opens the account to whoever holds it, so typing someone's address is not enough to get one."""
    return enrolment.origin != Enrolment.Origin.LISTED and not enrolment.user.has_role


def plan_import(cohort: Cohort, entries: Sequence[Entry]) -> list[PlannedEntry]:
    accounts = User.objects.in_bulk([entry.email for entry in entries], field_name="email")
    enrolled = set(cohort.enrolments.values_list("user_id", flat=True))

    def plan(entry: Entry) -> PlannedEntry:
        user = accounts.get(entry.email)
        if user is None:
            return PlannedEntry(entry, "create", None)
        if user.has_role:
            return PlannedEntry(entry, "staff", user)
        return PlannedEntry(entry, "enrolled" if user.pk in enrolled else "add", user)

    return [plan(entry) for entry in entries]


@transaction.atomic
def import_roster(cohort: Cohort, entries: Sequence[Entry], *, now: datetime) -> list[PlannedEntry]:
    """Enrol everyone or no one. An account that exists is left as it is, and importing twice changes nothing."""
    # The second of two clicks waits here, and then finds everyone enrolled.
    Cohort.objects.select_for_update(no_key=True).get(pk=cohort.pk)
    # Always in the same order, so that two cohorts' imports of the same newcomers cannot deadlock.
    planned = sorted(plan_import(cohort, entries), key=lambda item: item.entry.email)
    done = {item.entry.email: _enrol(cohort, item, now) for item in planned}
    return [done[entry.email] for entry in entries]


def _enrol(cohort: Cohort, item: PlannedEntry, now: datetime) -> PlannedEntry:
    if item.outcome == "create":
        user, created = User.objects.get_or_create_user(
            item.entry.email, display_name=item.entry.name, signed_up_at=now
        )
        if created:
            enrolment = cohort.enrolments.create(user=user, origin=Enrolment.Origin.CREATED, joined_at=now)
            links.issue_link(user, now=now, enrolment=enrolment)
            return item
        # Another request made the account after the plan was drawn up, so it is not this instructor's to open.
        item = PlannedEntry(item.entry, "staff" if user.has_role else "add", user)
    if item.outcome == "add":
        cohort.enrolments.get_or_create(user=item.user, defaults={"origin": Enrolment.Origin.LISTED, "joined_at": now})
    return item


def unused_links(cohort: Cohort, *, now: datetime) -> list[SignInLink]:
    found = SignInLink.objects.filter(enrolment__cohort=cohort).select_related("user")
    return [link for link in found.order_by(by_name("user__"), "pk") if links.is_usable(link, now=now)]


@transaction.atomic
def renew_links(cohort: Cohort, *, now: datetime) -> None:
    """Give a link to each learner who has never signed in and has none that works. Printed ones stay valid."""
    covered = {link.user_id for link in unused_links(cohort, now=now)}
    for enrolment in cohort.enrolments.filter(user__last_login=None).select_related("user"):
        if enrolment.user_id not in covered and may_reset_password(enrolment):
            links.issue_link(enrolment.user, now=now, enrolment=enrolment)
