import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.test import Client
from django.utils import timezone

from academy.accounts.models import User
from academy.progress.drafts import current_draft
from academy.progress.standing import completed_lesson_ids
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    browser_of,
    draft,
    finish,
    link_for,
    reset_page,
    sign_in,
    sign_up,
    signed_in_as,
    xp_of,
)

pytestmark = pytest.mark.django_db
LESSON = "/en/l/divide/"
MERGE = "/en/accounts/merge/"


def test_signing_up_needs_no_mail_server(client, mailoutbox):
    client.cookies["time_zone"] = "America%2FLima"
    assert sign_up(client, "Ana@Example.com", display_name="Ana").status_code == 302
    user = signed_in_as(client)
    assert (user.email, user.name, user.time_zone, user.was_guest) == ("ana@example.com", "Ana", "America/Lima", False)
    assert user.signed_up_at
    assert not mailoutbox


def test_a_guest_signs_up_and_is_back_on_their_lesson_with_everything(guest):
    finish(guest, "hello")
    draft(guest, "divide", "# borrador ñ")
    xp, client = xp_of(guest), browser_of(guest)
    assert "Everything you did as a guest comes with you" in client.get("/en/accounts/signup/").text
    assert sign_up(client, "ana@example.com", next=LESSON).url == LESSON
    user = signed_in_as(client)
    assert list(User.objects.all()) == [user]
    assert (user.is_guest, user.was_guest, user.storage_key) == (False, True, guest.storage_key)
    assert (completed_lesson_ids(user), xp_of(user)) == ({"hello"}, xp)
    assert current_draft(user, "divide").source == "# borrador ñ"


def test_the_guests_old_cookie_does_not_open_the_account(guest):
    client, copy = browser_of(guest), Client()
    copy.cookies["sessionid"] = client.cookies["sessionid"].value
    sign_up(client, "ana@example.com")
    assert signed_in_as(copy) is None


def test_a_refused_sign_up_or_sign_in_leaves_the_guest_as_they_were(guest, learner):
    client = browser_of(guest)
    assert "An account already has this email" in sign_up(client, learner.email.upper(), password1=NEW_PASSWORD).text
    assert "do not match an account" in sign_in(client, learner.email, "wrong").text
    assert signed_in_as(client) == guest
    assert signed_in_as(client).is_guest


@pytest.mark.parametrize(("first_password", "leads_to"), [(PASSWORD, LESSON), (NEW_PASSWORD, "/en/accounts/login/")])
def test_the_loser_of_a_race_to_sign_up_gets_in_only_with_the_same_password(client, first_password, leads_to):
    def first_request_finishes(adapter, request, user):
        User.objects.create_user("ana@example.com", first_password)

    with patch("academy.accounts.adapters.AccountAdapter.populate_username", first_request_finishes):
        assert sign_up(client, "ana@example.com", next=LESSON).url.startswith(leads_to)
    assert User.objects.count() == 1
    assert bool(signed_in_as(client)) == (first_password == PASSWORD)


def test_the_links_to_sign_in_and_up_lead_back_to_the_page(guest):
    page = browser_of(guest).get("/es/join/").text
    assert 'href="/es/accounts/login/?next=/es/join/"' in page
    assert 'href="/es/accounts/signup/?next=/es/join/"' in page


def test_signing_in_offers_a_merge_that_pays_each_lesson_once(guest, learner):
    finish(learner, "hello", "withdraw")
    finish(guest, "hello", "divide")
    each, client = xp_of(guest) // 2, browser_of(guest)
    offer = client.get(sign_in(client, learner.email, next=LESSON).url)
    assert offer.context["work"] == {"xp": 2 * each, "lessons": 2, "drafts": 0}
    for _double_click in range(2):
        assert client.post(MERGE, {"choice": "merge", "next": offer.context["next"]}).url == LESSON
    client.post("/en/accounts/logout/")
    assert sign_in(client, learner.email, next=LESSON).url == LESSON
    assert completed_lesson_ids(learner) == {"hello", "divide", "withdraw"}
    assert xp_of(learner) == 3 * each
    assert list(User.objects.all()) == [learner]


@pytest.fixture
def offered(guest, learner):
    finish(guest, "hello")
    client = browser_of(guest)
    sign_in(client, learner.email)
    return client


def test_a_merge_that_fails_half_way_moves_nothing(offered, guest, learner):
    with patch("academy.learn.account.actions.merge_conversations", side_effect=OSError), pytest.raises(OSError):  # noqa: PT011
        offered.post(MERGE, {"choice": "merge"})
    assert (completed_lesson_ids(guest), completed_lesson_ids(learner)) == ({"hello"}, set())
    offered.post(MERGE, {"choice": "merge"})
    assert completed_lesson_ids(learner) == {"hello"}


def test_a_strangers_progress_can_be_discarded(offered, learner):
    assert 'value="discard"' not in offered.get(MERGE).text
    assert "cannot be brought back" in offered.get(MERGE, {"choice": "discard"}).text
    assert User.objects.count() == 2
    assert "has been deleted" in offered.post(MERGE, {"choice": "discard"}, follow=True).text
    assert list(User.objects.all()) == [learner]
    assert xp_of(learner) == 0


def test_progress_left_alone_goes_back_to_the_guest_at_sign_out(offered, guest):
    assert "is not in your account yet" in offered.get("/en/join/").text
    offered.post("/en/accounts/logout/", follow=True)
    assert signed_in_as(offered) == guest


@pytest.mark.parametrize("target", ["https://example.org/", "//example.org", "javascript:alert(1)//", "nonsense"])
def test_the_offer_never_leads_off_the_site(offered, target):
    assert offered.get(MERGE, {"next": target}).context["next"] == "/en/"


def test_a_guest_starts_fresh_by_post_alone(guest):
    client = browser_of(guest)
    client.get("/en/accounts/start-fresh/")
    assert signed_in_as(client) == guest
    token = client.cookies["csrftoken"].value
    client.post("/en/accounts/start-fresh/")
    assert not User.objects.exists()
    assert client.cookies["csrftoken"].value != token


def test_starting_fresh_never_deletes_an_account(learner):
    browser_of(learner).post("/en/accounts/start-fresh/")
    assert User.objects.get() == learner


def test_a_class_behind_one_address_signs_up_mistypes_and_signs_in():
    for number in range(40):
        email, client = f"l{number}@example.com", Client()
        assert sign_up(Client(), email).status_code == 302
        assert [sign_in(client, email, word).status_code for word in ("typo", PASSWORD)] == [200, 302]


def test_guessing_locks_that_account_and_no_other(client, learner, author):
    for _ in range(10):
        sign_in(client, learner.email, "guess")
    assert "Too many failed attempts" in sign_in(client, learner.email).text
    assert sign_in(client, author.email).status_code == 302


def test_sign_in_is_limited_by_the_address_that_the_proxy_saw(client, settings):
    settings.TRUSTED_PROXIES, settings.ACCOUNT_RATE_LIMITS = 1, {"login": "1/h/ip"}
    forwarded = ["192.0.2.1", "192.0.2.2", "198.51.100.7, 192.0.2.1"]
    statuses = [client.post("/en/accounts/login/", HTTP_X_FORWARDED_FOR=hops).status_code for hops in forwarded]
    assert statuses == [200, 200, 429]


def test_with_no_mail_server_the_reset_page_says_so(client, learner, mailoutbox):
    assert "This site sends no mail" in client.get("/en/accounts/password/reset/").text
    assert "This site sends no mail" in client.post("/en/accounts/password/reset/", {"email": learner.email}).text
    assert not mailoutbox


def test_with_a_mail_server_a_guest_resets_their_password(guest, learner, settings, mailoutbox):
    settings.EMAIL_HOST, client = "mail.example", browser_of(guest)
    client.post("/en/accounts/password/reset/", {"email": learner.email})
    form = client.get(re.search(r"http://testserver(/\S+)", mailoutbox[0].body)[1]).url
    assert "Choose a password" in client.get(form).text
    assert client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD}).url.startswith(MERGE)
    assert signed_in_as(client).check_password(NEW_PASSWORD)


@pytest.mark.parametrize("remember", [True, False])
@pytest.mark.parametrize("way_in", ["sign-in", "sign-up", "link", "reset"])
def test_every_way_in_asks_whether_to_stay_signed_in(guest, learner, way_in, remember):
    client, fields = browser_of(guest), {"remember": "on"} if remember else {}
    path = {"sign-in": "/en/accounts/login/", "sign-up": "/en/accounts/signup/"}.get(way_in)
    path = path or (link_for(learner) if way_in == "link" else reset_page(client, learner))
    assert "Stay signed in on this computer" in client.get(path).text
    typed = dict.fromkeys(["password", "password1", "password2"], PASSWORD)
    response = client.post(path, fields | typed | {"login": learner.email, "email": "ana@example.com"})
    assert not signed_in_as(client).is_guest
    assert bool(response.cookies["sessionid"]["max-age"]) == remember


def test_signing_up_is_no_way_round_the_limit_on_guesses(client, learner):
    for _ in range(10):
        sign_up(client, learner.email, password1=NEW_PASSWORD)
    assert sign_up(client, learner.email).status_code == 200
    assert signed_in_as(client) is None


def test_one_pupils_guesses_shut_the_class_out_for_a_minute_at_most(client, learner, time_machine):
    for number in range(199):
        sign_in(client, f"nobody{number}@example.com", "guess")
    # The limit also counts right passwords while they are being hashed, so it must hold a whole class.
    assert "Too many failed attempts" not in sign_in(client, "last@example.com", "guess").text
    assert "Too many failed attempts" in sign_in(client, learner.email).text
    time_machine.move_to(timezone.now() + timedelta(seconds=61))
    assert sign_in(client, learner.email).status_code == 302


def test_a_script_that_signs_up_gets_json(client):
    fields = {"email": "ana@example.com", "password1": PASSWORD}
    assert client.post("/en/accounts/signup/", fields, headers={"Accept": "application/json"}).json()["location"] == "/"
