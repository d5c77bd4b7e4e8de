"""One browser, several people: nobody's page, tab or progress goes to the next one, and nobody's is lost."""

import pytest
from django.conf import settings
from django.utils import timezone

from academy.accounts.models import User
from academy.content.library import current_library
from academy.progress.export import export_progress
from academy.tutor.conversation import start_turn
from academy.tutor.export import export_conversations
from tests.accounts.support import browser_of, finish, sign_in, signed_in_as, xp_of

pytestmark = pytest.mark.django_db
WRITES = [
    ("/en/l/hello/read/", {}),
    ("/en/l/divide/report/", {"message": "A typo"}),
    ("/en/l/divide/hints/", {"number": "1"}),
    ("/en/l/divide/tutor/ask/", {"question": "Hello"}),
    ("/en/l/divide/tutor/clear/", {}),
]


@pytest.mark.parametrize("path", ["/en/courses/basics/divide/?from=mail", "/en/glossary/", "/en/reports/people/"])
def test_the_browser_keeps_no_page_of_a_person_for_the_back_button(admin, path):
    assert "no-store" in browser_of(admin).get(path)["Cache-Control"]


@pytest.mark.parametrize(("path", "fields"), WRITES)
def test_a_tab_left_open_changes_nothing_of_the_next_person(learner, author, path, fields):
    start_turn(author, current_library().lesson("divide"), "Mine", language="en", now=timezone.now())
    before = export_progress(author), export_conversations(author)
    assert browser_of(author).post(path, fields | {"learner": learner.storage_key}).status_code == 403
    assert (export_progress(author), export_conversations(author)) == before


@pytest.mark.parametrize(("path", "fields"), WRITES)
def test_a_tab_left_open_after_signing_out_makes_no_guest(client, learner, path, fields):
    assert client.post(path, fields | {"learner": learner.storage_key}).status_code == 403
    assert User.objects.get() == learner


@pytest.fixture
def left_undecided(guest, learner):
    """A browser in which an account signed in over a guest, and did not say whose the progress was."""
    finish(guest, "hello")
    browser = browser_of(guest)
    sign_in(browser, learner.email)
    return browser


def test_the_guest_is_back_once_the_browser_has_been_closed(left_undecided, guest):
    del left_undecided.cookies[settings.SESSION_COOKIE_NAME]
    assert "10 XP" in left_undecided.get("/en/").text
    assert signed_in_as(left_undecided) == guest


def test_the_offer_is_made_again_to_whoever_signs_in_next(left_undecided, author):
    del left_undecided.cookies[settings.SESSION_COOKIE_NAME]
    assert sign_in(left_undecided, author.email).url.startswith("/en/accounts/merge/")
    left_undecided.post("/en/accounts/merge/", {"choice": "merge"})
    assert xp_of(author) == 10


def test_a_guest_who_has_been_merged_does_not_come_back(left_undecided, learner):
    left_undecided.post("/en/accounts/merge/", {"choice": "merge"})
    left_undecided.post("/en/accounts/logout/", follow=True)
    assert signed_in_as(left_undecided) is None


def test_the_waiting_guests_cookie_cannot_be_made_up(client, guest):
    client.cookies["waiting_guest"] = guest.storage_key
    client.get("/en/")
    assert signed_in_as(client) is None


def test_the_waiting_guests_cookie_does_not_open_the_account_that_they_became(left_undecided, guest):
    User.objects.filter(pk=guest.pk).update(is_guest=False, email="ana@example.com")
    del left_undecided.cookies[settings.SESSION_COOKIE_NAME]
    left_undecided.get("/en/")
    assert signed_in_as(left_undecided) is None
