import json

import pytest
from django.test import Client
from django.urls import reverse

from academy.accounts.deletion import delete_users
from academy.accounts.models import LmsAccount, Platform, SignInLink, User
from tests.accounts.support import PASSWORD, browser_of, finish, form_on, sign_in, signed_in_as
from tests.classroom.lms.platform import Person, key_pair
from tests.classroom.lms.support import TEACHER, launch, post_launch, signed_launch, student

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
ARRIVE = "/en/lms/"
NEWCOMER = Person("n1", "Nuria <Peña>", "NURIA@example.org")


def test_a_launch_makes_an_account_signs_it_in_and_enrols_it_once(linked, term):
    for person in (NEWCOMER, Person("n1", "Renamed", "changed@example.org")):
        page = launch(linked, person, **{f"{CLAIM}lis": {"person_sourcedid": 77}})
        assert page.redirect_chain[-1][0] == f"/en/me/cohorts/{term.cohort.pk}/#assignment-{term.assignment.pk}"
        assert signed_in_as(page.client).email == "nuria@example.org"
    place = term.cohort.enrolments.get(origin="lms")
    assert (place.name, place.email, place.student_number) == ("Nuria <Peña>", "nuria@example.org", "77")


def test_it_claims_a_rosters_unopened_account_and_ends_its_link(linked, term):
    assert signed_in_as(launch(linked, student("dee")).client) == term.dee
    assert not SignInLink.objects.filter(user=term.dee).exists()
    assert term.cohort.enrolments.get(user=term.dee).student_number == "S4"


def test_an_account_that_someone_holds_is_connected_only_by_signing_in(linked, learner):
    page = launch(linked, Person("l1", "Lea", learner.email))
    assert ("Sign in as learner@example.com" in page.text, signed_in_as(page.client)) == (True, None)
    page.client.get(sign_in(page.client, learner.email, PASSWORD, next=ARRIVE).url)
    assert signed_in_as(launch(linked, Person("l1")).client) == learner


@pytest.mark.parametrize("holder", ["learner", "admin"])
def test_whoever_cannot_sign_in_to_it_starts_afresh_under_the_same_record(linked, term, holder, request):
    email = request.getfixturevalue(holder).email
    browser = launch(linked, Person("l1", "Lea", email)).client
    browser.post(ARRIVE, form_on(browser, ARRIVE))
    user = signed_in_as(browser)
    assert (user.email.endswith("@lms.invalid"), term.cohort.enrolments.get(user=user).email) == (True, email)


@pytest.mark.parametrize("offered", [True, False])
def test_whoever_is_signed_in_under_another_address_is_asked(linked, learner, offered):
    browser = launch(linked, NEWCOMER, browser=browser_of(learner)).client
    assert not LmsAccount.objects.exists()
    browser.post(ARRIVE, form_on(browser, ARRIVE) | ({"account": learner.storage_key} if offered else {}))
    assert LmsAccount.objects.get().user == signed_in_as(browser)
    assert (signed_in_as(browser) == learner) == offered


def test_the_next_learner_at_a_shared_computer_gets_their_own_account(linked, term):
    browser = launch(linked, NEWCOMER).client
    assert signed_in_as(launch(linked, student("dee"), browser=browser).client) == term.dee


def test_learners_of_whom_the_lms_gives_no_address_are_told_apart(linked):
    assert len({signed_in_as(launch(linked, Person(each)).client).pk for each in ("a", "b", "a")}) == 2


def test_a_guests_work_is_offered(linked, guest):
    finish(guest, "hello")
    page = launch(linked, NEWCOMER, browser=browser_of(guest))
    assert page.redirect_chain[-1][0].startswith(reverse("account_merge"))


@pytest.mark.parametrize("change", [{"is_superuser": True}, {"is_active": False}])
def test_it_opens_no_account_that_has_become_staff_or_been_switched_off(linked, change):
    launch(linked, NEWCOMER)
    User.objects.filter(email="nuria@example.org").update(**change)
    page = launch(linked, NEWCOMER)
    assert (page.status_code, signed_in_as(page.client)) == (403, None)


@pytest.mark.parametrize("person", [TEACHER, Person("p1", "Parent", "parent@example.org", "Mentor")])
def test_only_a_learner_is_signed_in_or_enrolled(linked, person):
    users = User.objects.count()
    assert (signed_in_as(launch(linked, person).client), User.objects.count()) == (None, users)


def test_a_replayed_launch_is_refused(linked):
    browser = Client()
    fields = signed_launch(linked, browser, NEWCOMER)
    assert [post_launch(each, fields).status_code for each in (browser, browser, Client())] == [302, 400, 400]


def test_a_launch_is_good_only_in_the_browser_that_began_it(linked):
    assert "State not found" in post_launch(Client(), signed_launch(linked, Client(), NEWCOMER)).text


def test_a_launch_that_is_not_as_the_platform_should_send_it_is_refused(linked):
    def refusal(**claims):
        page = launch(linked, NEWCOMER, **claims)
        assert (page.status_code, signed_in_as(page.client)) == (400, None)
        return page.text

    assert "is not recognised" in refusal(**{f"{CLAIM}deployment_id": "2"})
    assert "No active platform" in refusal(aud="another-tool")
    assert "No active platform" in refusal(iss="http://127.0.0.1/another")
    assert "Must have a user" in refusal(sub="")
    assert "at most 255" in refusal(sub="x" * 256)
    assert "Field required" in refusal(**{f"{CLAIM}context": None})
    linked.token_seconds = -1
    assert "expired" in refusal()
    linked.token_seconds = None
    assert "exp" in refusal()
    linked.token_seconds = 300
    key_id = linked.get_registration().get_kid()
    linked.get_registration().set_platform_private_key(key_pair("site")[0])
    assert "Unable to find public key" in refusal()
    linked.get_registration().get_kid = lambda: key_id
    assert "Signature verification failed" in refusal()
    assert not LmsAccount.objects.exists()


def test_a_platform_whose_clock_is_ahead_is_accepted(linked, time_machine):
    browser = Client()
    fields = signed_launch(linked, browser, NEWCOMER)
    time_machine.shift(-30)
    assert post_launch(browser, fields).status_code == 302


@pytest.mark.parametrize("fields", [{}, {"state": "s", "id_token": "a.b.c"}, {"state": "s", "id_token": "W10.W10.W10"}])
def test_what_is_no_launch_is_refused(db, client, fields):
    assert [client.post(path, fields).status_code for path in ("/lti/login/", "/lti/launch/", "/lti/choose/")] == [
        400
    ] * 3


def test_a_platform_that_is_switched_off_opens_nothing(linked):
    browser = Client()
    post_launch(browser, signed_launch(linked, browser, NEWCOMER))
    Platform.objects.update(is_active=False)
    browser.get(ARRIVE)
    assert (signed_in_as(browser), browser.get(linked.login_url(NEWCOMER, 0)).status_code) == (None, 400)


def test_only_deep_linking_stays_in_a_frame(linked, client):
    framed = [client.get(linked.login_url(TEACHER, link), headers={"Sec-Fetch-Dest": "iframe"}) for link in (0, None)]
    assert ('target="_blank"' in framed[0].text, framed[1].status_code) == (True, 302)


def test_the_connection_is_exported_and_deleted_with_the_account(linked):
    browser = launch(linked, NEWCOMER).client
    [exported] = json.loads(browser.get(reverse("account_export")).getvalue())["account"]["lms_accounts"]
    assert (exported["platform"], exported["subject"]) == ("Campus", "n1")
    delete_users(User.objects.filter(email="nuria@example.org"))
    assert not LmsAccount.objects.exists()


def test_an_admin_registers_a_platform_and_its_key_is_published(lms, admin, client):
    browser, url = browser_of(admin), "/admin/accounts/platform/add/"
    assert "http://testserver/lti/launch/?choose" in browser.get(url).text
    browser.post(url, lms.settings | {"client_id": "second"})
    keys = client.get("/lti/keys/").json()["keys"]
    assert [set(key) for key in keys] == [{"kty", "n", "e", "kid", "alg", "use"}] * 2
