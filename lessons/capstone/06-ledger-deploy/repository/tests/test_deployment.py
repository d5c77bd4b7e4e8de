"""What only a real server can show: tokens, the payment service, and calls that arrive together."""

import asyncio

import httpx2
import pytest
from dev import services
from harness import call, reset

pytestmark = pytest.mark.anyio


@pytest.fixture(autouse=True)
def fresh_ledger():
    reset()


async def balance(account):
    return (await call(account, "get_balance")).structured_content["balance"]


def status_with(url, token, **headers):
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    headers |= {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    return httpx2.post(url, json=message, headers=headers, timeout=30).status_code


def test_the_health_check_needs_no_token(url):
    assert httpx2.get(url.replace("/mcp", "/health"), timeout=30).json() == {"ok": True}


def test_a_token_works_until_it_is_revoked(url):
    token = services.issue_token("ada", url)
    assert status_with(url, token) == 200
    del services.tokens[token]
    assert status_with(url, token) == 401


def test_a_token_for_another_server_is_refused(url):
    assert status_with(url, services.issue_token("ada", "https://news.example.test/mcp")) == 401


def test_a_request_for_another_host_is_refused(url):
    assert status_with(url, services.issue_token("ada", url), Host="other.example.test") == 421


@pytest.mark.parametrize("payment_id", ["p-8", "p-9", "p-404"], ids=["pending", "someone-elses", "unknown"])
async def test_a_payment_that_is_refused_adds_nothing(payment_id):
    assert (await call("ada", "top_up", payment_id=payment_id)).is_error
    assert await balance("ada") == 420


async def test_a_payment_that_is_claimed_many_times_at_once_counts_once():
    results = await asyncio.gather(*(call("ada", "top_up", payment_id="p-7") for _ in range(4)))
    assert not any(result.is_error for result in results)
    assert await balance("ada") == 620


async def test_transfers_that_arrive_together_cannot_overdraw():
    calls = (call("ada", "transfer", recipient="bo", amount=100, key=f"key-{number}") for number in range(10))
    results = await asyncio.gather(*calls)
    assert sum(not result.is_error for result in results) == 4
    assert (await balance("ada"), await balance("bo")) == (20, 520)
