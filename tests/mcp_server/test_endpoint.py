import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from academy.mcp_server import views
from tests.mcp_server.support import Caller, token_for
from tests.reports.support import lesson

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_a_check_by_the_official_client_shows_on_the_site(mode, revision, live_server, learner, client, pool):
    headers, solution = {"Authorization": f"Bearer {token_for(learner)}"}, lesson("divide").exercise.solution

    async def study():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
            Client(streamable_http_client(f"{live_server.url}/mcp", http_client=http), mode=mode) as academy,
        ):
            assert academy.protocol_version == revision
            assert (await academy.read_resource("academy://en/lessons/divide")).contents[0].text
            assert (await academy.get_prompt("coach")).messages
            return await academy.call_tool("check_exercise", {"lesson_id": "divide", "source": f"{solution}# Mine\n"})

    # Playwright may already have an event loop on this thread.
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(asyncio.run, study()).result().structured_content["passed"]

    client.force_login(learner)
    assert "# Mine" in client.get("/en/l/divide/", follow=True).text
    assert lesson("divide").title.en in client.get("/en/me/attempts/", follow=True).text


@pytest.mark.parametrize("header", ["Bearer academy_nope", "Bearer", "Basic YTpi", "Bearer ñ"])
def test_a_bad_token_is_refused_rather_than_ignored(header):
    reply = Caller(Authorization=header).post("tools/list")
    assert (reply.status_code, reply["WWW-Authenticate"]) == (401, 'Bearer error="invalid_token"')


def test_a_session_cookie_names_nobody_here(learner):
    caller = Caller()
    caller.client.force_login(learner)
    assert "needs the learner's token" in caller.error("my_progress")


def test_a_token_opens_no_page(learner, client):
    reply = client.get("/en/accounts/export/", headers={"Authorization": f"Bearer {token_for(learner)}"})
    assert "/login/" in reply.url


def test_a_deactivated_account_s_token_is_refused(learner):
    caller = Caller(learner)
    learner.is_active = False
    learner.save()
    assert caller.post("tools/list").status_code == 401


@pytest.mark.parametrize(("origin", "status"), [("http://testserver", 200), ("https://other.test", 403)])
def test_only_this_site_s_pages_may_call(origin, status):
    assert Caller(Origin=origin).post("tools/list").status_code == status


def test_no_stream_is_ever_left_open(client):
    assert client.get("/mcp", headers={"Accept": "text/event-stream"}).status_code == 405
    reply = Caller().request("subscriptions/listen", notifications={"toolsListChanged": True})
    assert reply["error"]["code"] == -32601


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff\xfe", b"[" * 100_000])
def test_a_broken_message_gets_400(client, body):
    headers = {"Accept": "application/json, text/event-stream"}
    assert client.post("/mcp/", body, "application/json", headers=headers).status_code == 400


def test_one_caller_s_flood_slows_nobody_else(learner, monkeypatch):
    monkeypatch.setattr(views, "REQUESTS_PER_MINUTE", 2)
    flood = Caller()
    assert [flood.post("tools/list").status_code for _ in range(3)] == [200, 200, 429]
    assert Caller(learner).post("tools/list").status_code == 200
