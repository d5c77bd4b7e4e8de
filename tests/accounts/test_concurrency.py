"""Two requests that make the same new account, each on a connection of its own."""

from contextlib import suppress
from functools import partial

import pytest
from django.utils import timezone

from academy.accounts.cohorts import create_cohort, import_roster
from academy.accounts.grants import LastAdminError, grant_role, revoke_role, roles_of
from academy.accounts.models import Cohort, Enrolment, Invitation, SignInLink, User
from tests.classroom.rosters.support import parse_roster
from tests.progress.support import at_once

pytestmark = pytest.mark.django_db(transaction=True)


def test_two_rosters_with_the_same_newcomers_make_each_account_once():
    addresses = [f"pupil{number}@example.com" for number in range(20)]
    imports = [
        partial(import_roster, Cohort.objects.create(name="A"), parse_roster("\n".join(rows)).entries)
        for rows in (addresses, addresses[::-1])
    ]

    results = at_once(*(partial(each, now=timezone.now()) for each in imports))

    assert sorted(item.outcome for result in results for item in result) == ["create"] * 20 + ["invite"] * 20
    assert (User.objects.count(), Enrolment.objects.count(), Invitation.objects.count()) == (20, 20, 20)
    # Only the instructor who made an account may hold a way into it.
    assert list(SignInLink.objects.values_list("enrolment__origin", flat=True)) == ["created"] * 20


def test_two_grants_to_one_new_address_give_one_account_both_roles():
    grant = partial(grant_role, "New@example.com", now=timezone.now())

    granted = at_once(partial(grant, "author"), partial(grant, "instructor"))

    assert sorted(each.created for each in granted) == [False, True]
    assert roles_of(User.objects.get(email="new@example.com")) == ["author", "instructor"]


def test_of_two_rosters_only_one_gets_the_link_to_an_unclaimed_account():
    entries = parse_roster(User.objects.create_user("ana@example.com").email).entries
    imports = [partial(import_roster, Cohort.objects.create(name=name), entries, now=timezone.now()) for name in "AB"]

    assert sorted(result[0].outcome for result in at_once(*imports)) == ["claim", "invite"]


def test_two_presses_make_one_cohort(admin):
    press = partial(create_cohort, admin, "B", now=timezone.now())

    assert at_once(press, press) == [Cohort.objects.get()] * 2


def test_two_admins_cannot_remove_each_other(admin):
    def revoke(user):
        with suppress(LastAdminError):
            revoke_role(user, "admin")

    at_once(partial(revoke, admin), partial(revoke, User.objects.create_superuser("other@example.com")))

    assert User.objects.filter(is_superuser=True).count() == 1
