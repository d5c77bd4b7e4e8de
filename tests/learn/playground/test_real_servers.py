"""Servers as people bring them: on HTTP, with questions for the user, and written for other libraries."""

import pytest

from tests.access.forms import forms_in
from tests.learn.playground.test_calls import send

pytestmark = pytest.mark.django_db
SHOP = """
from typing import Annotated
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, Resolve
from pydantic import BaseModel

mcp = MCPServer("shop")

class Amount(BaseModel):
    count: int

async def how_many() -> Elicit[Amount]:
    return Elicit("How <b>many</b>?", Amount)

@mcp.tool()
def buy(amount: Annotated[Amount, Resolve(how_many)]) -> str:
    return f"Bought {amount.count}."

@mcp.tool()
async def buy_as_in_1x(ctx: Context) -> str:
    answer = await ctx.elicit("How <b>many</b>?", Amount)
    return f"Bought {answer.data.count}."

@mcp.tool()
def catalogue() -> str:
    print("x" * 50_000)
    return "x" * 100_000
"""
ON_HTTP = SHOP + 'mcp.run(transport="streamable-http", port=9000, streamable_http_path="/shop")\n'
GUARDED = """
from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings

class Verifier:
    async def verify_token(self, token):
        return AccessToken(token=token, client_id="a", scopes=[]) if token == "sesame" else None

auth = AuthSettings(issuer_url="https://login.test", resource_server_url="http://localhost:8000/mcp")
mcp = MCPServer("vault", token_verifier=Verifier(), auth=auth)

@mcp.tool()
def look() -> str:
    return "gold"
"""


def question_in(reply):
    [form] = forms_in(reply["html"].replace("<form", '<form method="post"'))
    return form.fields


@pytest.mark.parametrize("source", [SHOP, ON_HTTP], ids=["stdio", "http"])
@pytest.mark.parametrize(("tool", "handshake"), [("buy", False), ("buy_as_in_1x", True)])
def test_a_question_gets_a_form_whose_answer_finishes_the_call(client, pool, source, tool, handshake):
    asked = send(client, source=source, handshake=handshake, offer="tool", name=tool).json()
    assert "<legend>How &lt;b&gt;many" in asked["html"]

    answer = question_in(asked) | {"value": "3", "action": "accept", "history": [asked["line"]]}
    done = send(client, source=source, handshake=handshake, **answer).json()

    assert "Bought 3." in done["html"]
    assert "data-asking" not in done["html"]
    assert done["overHttp"] == (source == ON_HTTP)


def test_declining_sends_nothing_that_was_typed(client, pool):
    asked = send(client, source=SHOP, offer="tool", name="buy").json()
    answer = question_in(asked) | {"value": "3", "action": "decline", "history": [asked["line"]]}

    done = send(client, source=SHOP, **answer).json()

    assert '{"action":"decline"}' in done["line"]
    assert "Bought" not in done["html"]


def test_the_old_way_of_asking_is_told_which_revision_it_needs(client, pool):
    assert "choose 2025-11-25" in send(client, source=SHOP, offer="tool", name="buy_as_in_1x").json()["html"]


def test_replayed_calls_use_up_none_of_the_new_ones_output(client, pool):
    line = send(client, source=SHOP, offer="tool", name="catalogue").json()["line"]

    reply = send(client, source=SHOP, offer="tool", name="catalogue", history=[line] * 6).json()

    assert reply["alive"]
    assert reply["html"].count('data-outcome="success"') == 1


@pytest.mark.parametrize(
    ("rest", "kept"),
    [
        ('"tools/list"', False),
        ('"initialize"', False),
        ('"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"a","version":"1"}}', True),  # noqa: E501
    ],
)  # fmt: skip
def test_no_raw_line_of_an_older_revision_breaks_the_forms(client, pool, rest, kept):
    raw = send(client, offer="raw", line=f'{{"jsonrpc":"2.0","id":0,"method":{rest}}}').json()
    assert raw["kept"] == kept

    called = send(client, offer="tool", name="open_ticket", history=[raw["line"]] if kept else []).json()

    assert 'data-outcome="success"' in called["html"]


def test_a_guarded_server_asks_for_a_token_and_takes_one_as_it_is_pasted(client, pool):
    assert "HTTP 401. Under Connection" in send(client, source=GUARDED).json()["offers"]
    assert 'data-offer="tool look"' in send(client, source=GUARDED, token="Bearer sesame ").json()["offers"]
    assert "only ASCII" in send(client, source=GUARDED, token="sésame").text


def test_a_server_on_http_takes_a_plain_get(client, pool):
    fields = {"source": GUARDED, "entropy": 1, "epoch": 1, "over_http": True, "offer": "get"}

    reply = client.post("/en/playground/turn/", fields | {"path": ".well-known/oauth-protected-resource/mcp"})

    assert "login.test" in reply.json()["html"]


@pytest.mark.parametrize("package", ["mcp.server.fastmcp", "fastmcp"])
def test_a_server_for_another_library_runs_after_one_repair(client, pool, package):
    source = f"""
import httpx
from {package} import FastMCP, Context

mcp = FastMCP("old", "Be brief.", port=9000, stateless_http=True)

@mcp.tool
def host(url: str, ctx: Context) -> str:
    return f"{{httpx.URL(url).host}}"

mcp.run(transport="streamable-http")
"""
    repaired = send(client, source=source).json()["repaired"]
    typed = {"argument": "url", "kind": "text", "value": "https://a.test/"}

    html = send(client, source=repaired, offer="tool", name="host", **typed).json()["html"]

    assert ">a.test<" in html
    assert "localhost:9000" in html
