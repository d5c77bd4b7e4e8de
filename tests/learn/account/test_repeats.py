"""The forms of an account, sent twice or from an old tab."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from academy.accounts.models import User
from academy.progress.standing import completed_lesson_ids
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    browser_of,
    finish,
    form_on,
    link_for,
    reset_page,
    sign_in,
    sign_up,
    signed_in_as,
    without_reply,
)

pytestmark = pytest.mark.django_db
LOGIN, SIGNUP, LOGOUT, MERGE, SETTINGS, FRESH, DELETE = (
    f"/en/accounts/{name}/" for name in ("login", "signup", "logout", "merge", "settings", "start-fresh", "delete")
)
NEW = {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}


@pytest.fixture(params=["lost", "received"])
def press_twice(request):
    def press(client, page, typed, action=""):
        fields, path = form_on(client, page, action) | typed, action or page
        if request.param == "lost":
            without_reply(client, path, fields)
        else:
            client.post(path, fields)
        return client.post(path, fields, follow=True)

    return press


@pytest.fixture
def tab(guest):
    finish(guest, "hello")
    return browser_of(guest)


@pytest.mark.parametrize("way_in", ["password", "link", "reset"])
def test_signing_in_twice_still_offers_the_guests_work(press_twice, tab, learner, way_in):
    if way_in == "password":
        page = press_twice(tab, LOGIN, {"login": learner.email, "password": PASSWORD}, LOGIN)
    elif way_in == "link":
        page = press_twice(tab, link_for(learner), {"password": NEW_PASSWORD})
    else:
        page = press_twice(tab, path := reset_page(tab, learner), NEW, path)
    assert "Is this progress yours?" in page.text
    tab.post(MERGE, {"choice": "merge"})
    assert completed_lesson_ids(learner) == {"hello"}


def test_a_guest_whose_sign_in_got_no_reply_is_still_that_guest(tab, guest, learner):
    without_reply(tab, LOGIN, {"login": learner.email, "password": PASSWORD})
    assert "10 XP" in tab.get("/en/").text
    assert signed_in_as(tab) == guest


def test_the_guests_session_never_becomes_the_accounts(tab, guest, learner):
    old = tab.cookies["sessionid"].value
    sign_in(tab, learner.email)
    assert tab.cookies["sessionid"].value != old
    assert Session.objects.get(pk=old).get_decoded()["_auth_user_id"] == str(guest.pk)


def test_signing_up_twice_signs_in_with_the_guests_work(press_twice, tab):
    page = press_twice(tab, SIGNUP, {"email": "Ana@example.com", "password1": PASSWORD}, SIGNUP)
    assert "Signed in as ana@example.com" in page.text
    assert signed_in_as(tab) == User.objects.get()
    assert completed_lesson_ids(signed_in_as(tab)) == {"hello"}


def test_an_old_sign_up_form_does_not_take_a_guest_whom_it_did_not_show(tab, guest):
    fields = form_on(browser_of(User.objects.create_guest()), SIGNUP, SIGNUP)
    assert sign_up(tab, "ana@example.com", guest=fields["guest"]).url.startswith(MERGE)
    assert User.objects.get(pk=guest.pk).is_guest


def test_an_old_sign_in_form_signs_in_whom_it_names(learner, author):
    client = browser_of(author)
    assert client.get(LOGIN).status_code == client.get(SIGNUP).status_code == 302
    sign_in(client, learner.email)
    assert signed_in_as(client) == learner


def test_a_used_link_signs_in_nobody_who_lacks_the_password(client, learner):
    path = link_for(learner)
    Client().post(path, {"password": NEW_PASSWORD})
    assert client.post(path, {"email": learner.email, "password": "a-third-long-phrase"}).status_code == 410
    assert signed_in_as(client) is None


def test_changing_the_password_twice_stays_signed_in(press_twice, learner):
    client = browser_of(learner)
    page = press_twice(client, "/en/accounts/password/change/", NEW | {"oldpassword": PASSWORD})
    assert "Your password has been saved" in page.text
    assert signed_in_as(client).check_password(NEW_PASSWORD)


def test_signing_out_twice_says_so_once(press_twice, learner):
    assert press_twice(browser_of(learner), SETTINGS, {}, LOGOUT).text.count("You are signed out") == 1


def test_starting_fresh_twice_says_so_and_leaves_a_new_csrf_secret(press_twice, tab):
    secret = tab.get(FRESH).cookies["csrftoken"].value
    assert "has been deleted" in press_twice(tab, FRESH, {}).text
    assert tab.cookies["csrftoken"].value != secret


def test_deleting_an_account_twice_says_so(press_twice, learner):
    assert "been deleted" in press_twice(browser_of(learner), DELETE, {"password": PASSWORD}).text


def test_merging_twice_says_so_once(press_twice, tab, learner):
    sign_in(tab, learner.email)
    assert press_twice(tab, MERGE, {"choice": "merge"}).text.count("now part of your account") == 1


def test_an_old_tab_that_would_discard_says_that_the_work_was_merged(tab, learner):
    sign_in(tab, learner.email)
    old = form_on(tab, MERGE)
    tab.post(MERGE, {"choice": "merge"}, follow=True)
    assert "now part of your account" in tab.post(MERGE, old | {"choice": "discard"}, follow=True).text


@pytest.mark.parametrize("choice", ["merge", "discard"])
def test_an_old_merge_form_acts_for_no_other_account_or_guest(tab, guest, learner, author, choice):
    sign_in(tab, learner.email)
    old = form_on(tab, MERGE) | {"choice": choice}
    sign_in(tab, author.email)
    assert tab.post(MERGE, old).status_code == 403
    other = browser_of(User.objects.create_guest())
    sign_in(other, learner.email)
    assert "Is this progress yours?" in other.post(MERGE, old).text
    assert User.objects.filter(is_guest=True).count() == 2


@pytest.mark.parametrize("page", [SETTINGS, FRESH])
def test_a_guests_old_tab_changes_nothing_of_the_next_guest(tab, page):
    typed = {"display_name": "Mine", "time_zone": "UTC", "daily_goal": 10}
    next_guest = User.objects.create_guest()
    assert browser_of(next_guest).post(page, form_on(tab, page) | typed).status_code == 403
    assert User.objects.get(pk=next_guest.pk).display_name == ""


@pytest.mark.parametrize(("page", "action"), [(SETTINGS, LOGOUT), (DELETE, ""), ("/en/accounts/password/change/", "")])
def test_an_accounts_old_tab_does_nothing_to_the_next_account(learner, author, page, action):
    fields = form_on(browser_of(learner), page, action) | NEW | {"password": PASSWORD, "oldpassword": PASSWORD}
    client = browser_of(author)
    assert client.post(action or page, fields).status_code == 403
    assert signed_in_as(client).check_password(PASSWORD)


def test_old_settings_keep_what_another_device_saved(learner):
    client = browser_of(learner)
    old = form_on(client, SETTINGS) | {"time_zone": "UTC", "daily_goal": 20}
    User.objects.update(time_zone="America/Lima")
    client.post(SETTINGS, old | {"display_name": "Ana"})
    assert User.objects.values_list("display_name", "time_zone").get() == ("Ana", "America/Lima")


def test_a_browser_learns_whose_its_unsent_text_is(tab, guest, learner, author):
    def ask(client):
        return client.get("/en/accounts/storage-keys/", {"key": [guest.storage_key, author.storage_key, "\0"]}).json()

    sign_in(tab, learner.email)
    assert ask(tab) == {"owner": learner.storage_key, "merged": [], "gone": []}
    tab.post(MERGE, {"choice": "merge"})
    assert ask(tab) == {"owner": learner.storage_key, "merged": [guest.storage_key], "gone": []}
    assert ask(browser_of(author))["merged"] == ask(Client())["merged"] == ask(Client())["gone"] == []
    tab.post(DELETE, {"password": PASSWORD})
    assert ask(tab) == {"owner": "", "merged": [], "gone": [guest.storage_key]}
