import gzip
import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from academy.learn.caching.middleware import SHARED_HEADER, forget_pages
from academy.learn.caching.stencil import Stencil
from academy.learn.caching.store import PageStore, StoredPage
from academy.progress.models import Completion

pytestmark = pytest.mark.django_db

DIVIDE = "/en/courses/basics/divide/"
TICK = '<a href="/en/courses/basics/hello/" data-done>'


@pytest.fixture(autouse=True)
def clock():
    forget_pages()
    with time_machine.travel(timezone.now() + timedelta(seconds=1), tick=False) as traveller:
        yield traveller


def rendered(response):
    return bool(response.templates)


def tokens(response):
    return set(re.findall(r'csrfmiddlewaretoken" value="(\w+)', response.text))


def test_strangers_share_a_page_but_not_a_token():
    first, second = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    theirs, ours = first.get(DIVIDE), second.get(DIVIDE)
    assert (rendered(theirs), rendered(ours)) == (True, False)
    (their_token,), (our_token,) = tokens(theirs), tokens(ours)
    assert theirs.text.replace(their_token, our_token) == ours.text
    assert not re.search(r"\b[A-Za-z0-9]{64}\b", ours.text), "a token was written other than by {% csrf_token %}"
    form = re.search(r'class="quiz"[^>]* action="([^"]+)', ours.text)[1]
    assert second.post(form, {"csrfmiddlewaretoken": their_token}).status_code == 403
    assert second.post(form, {"csrfmiddlewaretoken": our_token}).status_code == 422


def test_a_reused_page_keeps_its_security_headers(client):
    fresh = client.get(f"{DIVIDE}?fresh")
    client.get(DIVIDE)
    reused = client.get(DIVIDE)
    for name in ("Content-Security-Policy", "X-Frame-Options", "X-Content-Type-Options", "Content-Language"):
        assert reused[name] == fresh[name]


def test_a_malformed_csrf_cookie_is_replaced_and_never_echoed(client):
    client.cookies["csrftoken"] = "<b>" + "x" * 29
    response = client.get(DIVIDE)
    assert tokens(response) == {response.cookies["csrftoken"].value}


def test_a_persons_page_is_for_them_alone(client, learner, author):
    client.force_login(learner)
    client.get(DIVIDE)
    again = client.get(DIVIDE)
    assert not rendered(again)
    assert learner.email in again.text
    assert SHARED_HEADER not in again
    assert again["Cache-Control"] == "no-store"
    assert learner.email not in Client().get(DIVIDE).text
    client.force_login(author)
    assert learner.email not in client.get(DIVIDE).text


def test_a_write_from_anywhere_shows_at_once(client, learner):
    client.force_login(learner)
    assert TICK not in client.get(DIVIDE).text
    Completion.objects.create(user=learner, lesson_id="hello", created_at=timezone.now())
    assert TICK in client.get(DIVIDE).text


@pytest.mark.parametrize("ending", ["session", "password"])
def test_an_ended_session_no_longer_gets_its_page(client, learner, ending):
    client.force_login(learner)
    client.get(DIVIDE)
    if ending == "session":
        Session.objects.all().delete()
    else:
        learner.set_password("another")
        learner.save()
    assert learner.email not in client.get(DIVIDE).text


def test_a_persons_page_goes_stale_with_time(client, learner, clock):
    client.force_login(learner)
    client.get(DIVIDE)
    clock.shift(30)
    assert rendered(client.get(DIVIDE))


def test_an_edited_lesson_shows_at_once(client, lessons_dir):
    client.get("/en/courses/basics/hello/")
    path = lessons_dir / "basics/01-hello/en.md"
    path.write_text(path.read_text().replace("The decorator", "That one line"))
    assert "That one line" in client.get("/en/courses/basics/hello/").text


@pytest.mark.parametrize(("accepted", "gzipped"), [("gzip, br", True), ("", False)])
def test_the_page_is_compressed_for_those_who_accept_it(client, accepted, gzipped):
    plain = client.get(DIVIDE).content
    content = client.get(DIVIDE, headers={"Accept-Encoding": accepted}).content
    assert (gzip.decompress(content) if gzipped else content) == plain


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("añ <>\n" * 3, max_size=80), min_size=1, max_size=6))
def test_any_filled_stencil_decompresses_to_the_filled_page(texts):
    def page(token):
        return f'name="csrfmiddlewaretoken" value="{token}"'.join(text * 3 for text in texts).encode()

    assert gzip.decompress(Stencil(page("a" * 64)).fill_gzipped(b"n" * 32)) == page("n" * 32)


def test_a_full_store_drops_the_page_unused_for_longest():
    page = StoredPage(Stencil(b"page"), {}, None, "", ())
    store = PageStore(max_bytes=2 * page.stencil.size)
    for key in ("a", "b", "a", "c"):
        store.put(key, page)
    assert [key for key in "abc" if store.get(key)] == ["a", "c"]
