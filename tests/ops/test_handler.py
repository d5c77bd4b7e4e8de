"""The server's ASGI application, with the test in the place of granian."""

import asyncio
import itertools
import threading

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from academy.ops.handler import Handler
from academy.site.requests import client_has_gone
from tests.site.support import wait_until

pytestmark = [pytest.mark.urls(__name__), pytest.mark.django_db]


def _wait(request):
    wait_until(lambda: client_has_gone(request), seconds=10)
    return HttpResponse("gone")


def _fail():
    yield "first row\n"
    raise RuntimeError


urlpatterns = [
    path("address/", lambda request: HttpResponse(request.headers["X-Forwarded-For"])),
    path("stay/", lambda request: HttpResponse(str(client_has_gone(request)))),
    path("wait/", _wait),
    path("too-fast/", csrf_exempt(lambda request: HttpResponse(status=429))),
    path("busy/", csrf_exempt(lambda request: HttpResponse(headers={"Retry-After": "2"}))),
    path("accepted/", csrf_exempt(lambda request: HttpResponse())),
    path("endless/", lambda request: StreamingHttpResponse(itertools.repeat("row\n"))),
    path("fail/", lambda request: StreamingHttpResponse(_fail())),
]


def fetch(address, *, method="GET", headers=(), leave_after=None, stall_after=None):
    """The reply's body. The client may leave, or stop reading for a while, after some number of messages."""
    sent = []

    async def receive():
        while leave_after is None or len(sent) < leave_after:
            await asyncio.sleep(0.01)
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)
        if len(sent) == stall_after:
            await asyncio.sleep(60)

    scope = {"type": "http", "method": method, "path": address, "headers": [(b"host", b"localhost"), *headers]}
    # In a thread of its own, since Playwright may have a loop running in this one.
    thread = threading.Thread(target=asyncio.run, args=[Handler()(scope, receive, send)], daemon=True)
    thread.start()
    thread.join(30)
    assert not sent[-1]["more_body"]
    return b"".join(message["body"] for message in sent[1:]).decode()


def test_a_header_with_underscores_cannot_pass_for_the_proxys():
    headers = [(b"x-forwarded-for", b"192.0.2.1"), (b"x_forwarded_for", b"192.0.2.2")]
    assert fetch("/address/", headers=headers) == "192.0.2.1"


def test_a_view_learns_that_its_client_has_gone(client):
    assert fetch("/stay/") == client.get("/stay/").text == "False"
    assert fetch("/wait/", leave_after=0) == "gone"


@pytest.mark.parametrize(("address", "is_held"), [("/too-fast/", True), ("/busy/", True), ("/accepted/", False)])
def test_only_refusals_are_held(monkeypatch, address, is_held):
    held = []
    monkeypatch.setattr(Handler, "_hold_refusal", lambda self, now: held.append(now) or 0)
    fetch(address, method="POST")
    assert bool(held) == is_held


def test_a_few_refusals_go_at_once_and_a_flood_of_them_is_paced():
    handler = Handler()
    holds = [round(handler._hold_refusal(now=100), 3) for _ in range(500)]
    assert (holds[:12], holds[-1]) == ([0] * 10 + [0.1, 0.2], 10)
    assert handler._hold_refusal(now=111) == 0


def test_a_stream_is_sent_as_it_grows_and_ends_when_its_client_leaves():
    assert set(fetch("/endless/", leave_after=3).splitlines()) == {"row"}


def test_a_stream_that_nobody_reads_gives_up_its_thread_and_says_so(settings):
    settings.CLIENT_TIMEOUT = 0.2
    assert "cut short" in fetch("/endless/", stall_after=3)


def test_a_stream_that_fails_does_not_pass_for_a_whole_file():
    assert fetch("/fail/") == "first row\n\n[This download was cut short. Ask for it again.]\n"
