"""Who may sign up, and a site that requires sign-in."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from academy.accounts import cohorts
from academy.accounts.models import Cohort, SignInLink, User
from academy.progress.standing import completed_lesson_ids
from tests.accounts.support import browser_of, finish, settings_with, sign_in, sign_up, signed_in_as
from tests.learn.account.test_providers import go_through_issuer, issuer  # noqa: F401
from tests.mcp_server.support import Caller

pytestmark = pytest.mark.django_db
SIGN_UP, ASK = "/en/accounts/signup/", "/en/accounts/signup/link/"


@pytest.fixture
def domains(settings):
    settings.SIGNUP, settings.SIGNUP_DOMAINS, settings.EMAIL_HOST = "domains", ("example.com",), "localhost"
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"


def mailed_link(client, email):
    client.post(f"{ASK}?next=/en/l/divide/", {"email": email})
    return re.search(r"http\S+", mail.outbox[-1].body)[0]


@pytest.mark.parametrize("policy", ["closed", "sso", "domains"])
def test_the_plain_form_makes_no_account(policy, domains, settings, client):
    settings.SIGNUP = policy

    assert "password1" not in client.get(SIGN_UP).text
    sign_up(client, "ana@example.com")

    assert not User.objects.exists()


def test_a_closed_site_offers_no_sign_up_and_lets_its_accounts_in(settings, client, learner):
    settings.SIGNUP = "closed"

    assert "/accounts/signup/" not in client.get("/en/accounts/login/").text + client.get("/en/").text
    sign_in(client, learner.email)
    assert signed_in_as(client) == learner


def test_an_address_is_proved_by_mail_and_the_guest_keeps_their_work(domains, guest):
    finish(guest, "hello")
    client = browser_of(guest)
    link = mailed_link(client, " Ana@Example.com ")
    mailed_link(client, "ana@example.com")
    assert User.objects.get().is_guest

    assert 'value="ana@example.com"' in client.get(link).text
    sign_up(client, "ana@example.com")

    user = signed_in_as(client)
    assert (user.email, completed_lesson_ids(user)) == ("ana@example.com", {"hello"})
    assert user.emailaddress_set.get().verified
    assert len(mail.outbox) == 1


@pytest.mark.parametrize("email", ["ana@example.org", "ana@notexample.com", "ana@x.example.com", "example.com@x.org"])
def test_another_domain_gets_no_mail(email, domains, client):
    assert "Use your address at example.com." in client.post(ASK, {"email": email}).text
    assert mail.outbox == []


def test_a_link_proves_only_its_own_address(domains, client):
    client.get(mailed_link(client, "ana@example.com"))

    sign_up(client, "head@example.com")

    assert not User.objects.exists()


def test_an_old_link_says_so(domains, client):
    link = mailed_link(client, "ana@example.com")

    with time_machine.travel(timezone.now() + timedelta(days=4)):
        assert "more than three days old" in client.get(link).text


@pytest.mark.parametrize(
    ("policy", "person", "is_let_in"),
    [
        ("sso", {"email": "ana@elsewhere.org"}, True),
        ("closed", {}, False),
        ("domains", {}, True),
        ("domains", {"email_verified": False}, False),
        ("domains", {"email": "ana@elsewhere.org"}, False),
    ],
)
def test_the_policy_holds_for_a_provider(policy, person, is_let_in, issuer, domains, settings, client):  # noqa: F811
    settings.SIGNUP, settings.REQUIRE_SIGN_IN = policy, True
    issuer.person |= person

    go_through_issuer(client)

    assert User.objects.exists() == (signed_in_as(client) is not None) == is_let_in


@pytest.mark.parametrize("is_verified", [True, False])
def test_a_rosters_account_is_claimed_through_the_sites_provider(is_verified, issuer, settings, client):  # noqa: F811
    settings.SIGNUP, issuer.person["email_verified"] = "closed", is_verified
    cohort = Cohort.objects.create(name="Autumn")
    cohorts.import_roster(cohort, [cohorts.Entry(1, "ana@example.com", "Núñez, Ana")], now=timezone.now())

    go_through_issuer(client)

    assert signed_in_as(client) == (cohort.enrolments.get().user if is_verified else None)
    assert SignInLink.objects.exists() != is_verified


def test_an_account_that_someone_has_opened_is_not_claimed(issuer, client):  # noqa: F811
    sign_up(Client(), "ana@example.com")

    go_through_issuer(client)

    assert signed_in_as(client) is None


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"SIGNUP": "invite"}, "open, domains, sso or closed"),
        ({"SIGNUP": "sso"}, "ACADEMY_OIDC_URL"),
        ({"SIGNUP": "domains"}, "whole domains"),
        ({"SIGNUP_DOMAINS": "*.example.edu"}, "whole domains"),
        ({"SIGNUP_DOMAINS": "@Example.edu, example.org"}, "to verify addresses"),
    ],
)
def test_a_policy_that_cannot_work_is_refused(variables, cause, monkeypatch):
    with pytest.raises(ImproperlyConfigured, match=cause):
        settings_with(monkeypatch, **variables)


def test_mcp_needs_an_accounts_token_where_sign_in_is_required(settings, client, guest, learner):
    settings.REQUIRE_SIGN_IN = True

    assert client.post("/mcp", {}, content_type="application/json").status_code == 401
    assert Caller(guest).request("tools/list")["error"] == "unauthorized"
    assert not Caller(learner).call("list_lessons")["isError"]
