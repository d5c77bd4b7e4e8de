from datetime import timedelta
from io import StringIO

import pytest
import time_machine
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.utils import timezone

from academy.accounts.client_address import client_address
from academy.accounts.guests import TooManyGuestsError, ensure_learner
from academy.accounts.middleware import LearnerMiddleware
from academy.accounts.models import User
from academy.progress.models import Draft
from tests.accounts.support import browser_of, draft

pytestmark = pytest.mark.django_db


@pytest.fixture
def first_write(rf):
    def build(*, zone=None, **meta):
        request = rf.post("/en/", **meta)
        request.session, request.user = SessionStore(), AnonymousUser()
        if zone:
            request.COOKIES["time_zone"] = zone
        return request

    return build


def test_reading_writes_no_row(client):
    for path in ["/en/", "/en/l/hello/", "/en/accounts/login/", "/en/accounts/signup/", "/en/join/"]:
        assert client.get(path, follow=True).status_code == 200
    assert not User.objects.exists()
    assert not Session.objects.exists()


def test_the_first_write_makes_one_guest_and_keeps_the_csrf_token(first_write):
    request = first_write(CSRF_COOKIE="a" * 32)
    guest = ensure_learner(request)
    assert (guest.is_guest, guest.email) == (True, None)
    assert ensure_learner(request) == guest == User.objects.get()
    assert request.META["CSRF_COOKIE"] == "a" * 32


def test_overlapping_first_writes_of_one_browser_share_a_guest(first_write):
    one, two, other = (ensure_learner(first_write(CSRF_COOKIE=letter * 32)) for letter in "aab")
    assert one == two != other


def test_an_old_csrf_cookie_does_not_open_its_guest(first_write, time_machine):
    earlier = ensure_learner(first_write(CSRF_COOKIE="a" * 32))
    time_machine.move_to(timezone.now() + timedelta(minutes=10))
    assert ensure_learner(first_write(CSRF_COOKIE="a" * 32)) != earlier


def test_a_csrf_cookie_never_opens_an_account(first_write):
    account = ensure_learner(first_write(CSRF_COOKIE="a" * 32))
    User.objects.update(is_guest=False, email="ana@example.com")
    assert ensure_learner(first_write(CSRF_COOKIE="a" * 32)) != account


@pytest.mark.parametrize(
    ("cookie", "zone"), [("Europe%2FMadrid", "Europe/Madrid"), ("Mars/Olympus", "UTC"), ("../../x", "UTC")]
)
def test_the_browsers_time_zone_is_adopted_if_it_is_one(first_write, cookie, zone):
    ensure_learner(first_write(zone=cookie))
    assert User.objects.get().time_zone == zone


def test_travel_does_not_change_the_time_zone(first_write):
    request = first_write(zone="Europe/Madrid")
    ensure_learner(request)
    request.COOKIES["time_zone"] = "America/Mexico_City"
    assert ensure_learner(request).time_zone == "Europe/Madrid"


def test_three_classes_in_an_hour_behind_one_address_all_start(first_write):
    assert len({ensure_learner(first_write()).pk for _ in range(120)}) == 120


def test_a_class_is_let_in_within_a_minute_of_a_flood(first_write, settings):
    with time_machine.travel("2026-06-01T10:00:00Z", tick=False) as clock:
        for _ in range(settings.GUESTS_AT_ONCE):
            ensure_learner(first_write())
        with pytest.raises(TooManyGuestsError):
            ensure_learner(first_write())
        clock.shift(60)
        assert len({ensure_learner(first_write()).pk for _ in range(40)}) == 40


def test_a_flood_of_guests_is_refused_for_its_address_alone(first_write, settings):
    settings.GUESTS_PER_HOUR = 1
    ensure_learner(first_write())
    with pytest.raises(TooManyGuestsError):
        ensure_learner(first_write())
    assert ensure_learner(first_write(REMOTE_ADDR="192.0.2.9")).is_guest


@pytest.mark.parametrize(("accept", "content_type"), [("*/*", "text/plain"), ("text/html", "text/html")])
def test_a_refused_guest_is_told_what_to_do(first_write, accept, content_type):
    response = LearnerMiddleware(None).process_exception(first_write(HTTP_ACCEPT=accept), TooManyGuestsError())
    assert response.status_code == 429
    assert response["Content-Type"].startswith(content_type)
    assert "Sign in, or try again in a minute" in response.text


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "198.51.100.7, 192.0.2.1", "192.0.2.1"),
        (2, "198.51.100.7, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        (1, "192.0.2.1:4711", "192.0.2.1"),
        (1, "[2001:db8::5]:4711", "2001:db8::"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "unknown", "127.0.0.1"),
        (2, "192.0.2.1", "127.0.0.1"),
    ],
)
def test_only_trusted_proxies_name_the_client(rf, settings, proxies, forwarded, address):
    settings.TRUSTED_PROXIES = proxies
    assert client_address(rf.get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address


def test_a_visit_is_noted_at_most_once_an_hour(guest, time_machine):
    client = browser_of(guest)
    client.get("/en/join/")
    assert User.objects.get().last_seen == guest.last_seen
    time_machine.move_to(guest.last_seen + timedelta(hours=2), tick=False)
    response = client.get("/en/join/")
    assert User.objects.get().last_seen == timezone.now()
    assert "sessionid" in response.cookies


def test_only_a_guest_sees_the_banner(client, guest, learner):
    assert 'class="guest-banner" aria-label' in browser_of(guest).get("/en/join/").text
    assert "guest-banner" not in browser_of(learner).get("/en/join/").text
    assert 'class="guest-banner" hidden' in client.get("/en/join/").text


def test_the_write_that_makes_a_guest_tells_the_page_to_show_the_banner(client):
    first, second = (client.post("/en/l/divide/hints/", {"number": number}) for number in (1, 2))
    assert "academy:guest" in first["HX-Trigger"]
    assert "HX-Trigger" not in second


def test_pruning_deletes_idle_guests_and_nobody_else(guest, learner):
    draft(guest, "divide", "# old")
    User.objects.update(last_seen=timezone.now() - timedelta(days=91))
    recent = User.objects.create_guest(last_seen=timezone.now() - timedelta(days=89))
    out = StringIO()
    call_command("prune_guests", "--dry-run", stdout=out)
    assert Draft.objects.exists()
    call_command("prune_guests", stdout=out)
    assert out.getvalue().splitlines() == [
        "Would delete 1 guest idle for more than 90 days.",
        "Deleted 1 guest idle for more than 90 days.",
    ]
    assert set(User.objects.all()) == {learner, recent}
    assert not Draft.objects.exists()


def test_pruning_refuses_to_delete_todays_guests():
    with pytest.raises(CommandError, match="--days"):
        call_command("prune_guests", "--days", "0")
