from datetime import timedelta
from io import StringIO
from urllib.parse import urlsplit

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from academy.accounts import links
from academy.accounts.grants import roles_of
from academy.accounts.models import SignInLink, User
from tests.accounts.support import NEW_PASSWORD, browser_of, finish, sign_in, signed_in_as, xp_of

pytestmark = pytest.mark.django_db


def grant(*arguments):
    out = StringIO()
    call_command("grant", *arguments, stdout=out)
    return urlsplit(out.getvalue().splitlines()[-1]).path


@pytest.mark.parametrize("role", ["admin", "author", "instructor"])
def test_the_printed_link_opens_a_new_staff_account(client, role):
    response = client.post(grant("Ana@Example.com", role), {"password": NEW_PASSWORD})
    assert response.status_code == 302
    assert (signed_in_as(client).email, roles_of(signed_in_as(client))) == ("ana@example.com", [role])
    assert sign_in(Client(), "ANA@example.com", NEW_PASSWORD).status_code == 302


def test_whoever_registered_the_address_first_does_not_get_the_role(client, learner):
    finish(learner, "hello")
    SocialAccount.objects.create(user=learner, provider="github", uid="1")
    EmailAddress.objects.create(user=learner, email="squatter@example.com", verified=True)
    squatter = browser_of(learner)
    path = grant(learner.email, "admin")
    assert signed_in_as(squatter) is None
    assert sign_in(squatter, learner.email).status_code == 200
    assert not SocialAccount.objects.exists()
    assert not EmailAddress.objects.exists()
    client.post(path, {"password": NEW_PASSWORD})
    assert signed_in_as(client) == learner
    assert xp_of(learner) > 0


def test_the_password_is_kept_on_request_and_for_staff(learner, author):
    sessions = [browser_of(learner), browser_of(author)]
    grant(learner.email, "admin", "--keep-password")
    grant(author.email, "instructor")
    assert [roles_of(signed_in_as(client)) for client in sessions] == [["admin"], ["author", "instructor"]]


def test_a_bad_address_is_named():
    with pytest.raises(CommandError, match="'ana' is not an email address"):
        grant("ana", "admin")
    assert not User.objects.exists()


@pytest.fixture
def path(learner):
    return links.path_of(links.issue_link(learner, now=timezone.now()))


def test_a_link_survives_previews_and_weak_passwords_but_works_only_once(client, learner, path):
    assert client.get(path).status_code == client.head(path).status_code == 200
    assert "too common" in client.post(path, {"password": "password"}).text
    assert signed_in_as(client) is None
    client.post(path.lower(), {"password": NEW_PASSWORD})
    assert signed_in_as(client) == learner
    assert Client().post(path, {"password": "a-third-long-phrase"}).status_code == 410


def test_of_two_requests_holding_one_link_only_the_first_sets_the_password(learner, path):
    first, second = SignInLink.objects.get(), SignInLink.objects.get()
    assert links.use_link(first, NEW_PASSWORD)
    assert not links.use_link(second, "a-third-long-phrase")
    assert User.objects.get().check_password(NEW_PASSWORD)


def test_a_link_expires(client, path, time_machine):
    time_machine.move_to(timezone.now() + timedelta(days=14, minutes=1))
    assert client.get(path).status_code == 410


def test_a_newer_link_ends_the_older(client, learner, path):
    links.issue_link(learner, now=timezone.now())
    assert client.get(path).status_code == 410


def test_changing_the_password_ends_the_link(client, learner, path):
    learner.set_password(NEW_PASSWORD)
    learner.save()
    assert client.get(path).status_code == 410


def test_a_guest_who_uses_a_link_is_offered_their_progress(guest, path):
    assert browser_of(guest).post(path, {"password": NEW_PASSWORD}).url.startswith("/en/accounts/merge/")


def test_a_link_works_in_a_browser_that_is_signed_in_already(learner, path):
    client = browser_of(learner)
    client.post(path, {"password": NEW_PASSWORD})
    assert signed_in_as(client) == learner
