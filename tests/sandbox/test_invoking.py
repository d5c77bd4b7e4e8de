"""The client and script roles."""

import pytest

from academy.sandbox.jobs import Invoke, Job, Pause, Plan, Probe
from tests.sandbox.helpers import HEADER, events, parsed, run_one, texts

SHOP = f"""{HEADER}
import anyio
from mcp.server.mcpserver import Context
finished = []
@mcp.tool()
async def buy(seconds: float, ctx: Context):
    await ctx.report_progress(1, 2)
    await anyio.sleep(seconds)
    finished.append(seconds)
    return 'bought'
"""
CLIENT = """import asyncio, dataclasses, anyio
from mcp import Client
from mcp.types import CallToolResult
assert __name__ == 'client'
async def buy(client):
    async def ignore(*progress): pass
    return (await client.call_tool('buy', {'seconds': 0}, progress_callback=ignore)).content[0].text
async def impatient(server, mode):
    async with Client(server, mode=mode, read_timeout_seconds=1) as client:
        await client.call_tool('buy', {'seconds': 5})
async def missing(client): await client.read_resource('notes://none')
async def hang(): await asyncio.Event().wait()
async def poll():
    while True: await asyncio.sleep(60)
async def loop_id(): return id(asyncio.get_running_loop())
def own_loop(): return asyncio.run(asyncio.sleep(1, 'done'))
def shapes(*args, **kwargs):
    point = dataclasses.make_dataclass('Point', ['x'])({1})
    return CallToolResult(content=[], is_error=True), point, args, kwargs, range(2)
"""
CONNECTED, SERVER = {"$client": "shop.mcp"}, {"$ref": "shop.mcp"}
PLANS = {
    "call": [Invoke("buy", (CONNECTED,))],
    "auto": [Invoke("impatient", (SERVER, "auto")), Pause(10), Probe("shop.finished")],
    "legacy": [Invoke("impatient", (SERVER, "legacy")), Pause(10), Probe("shop.finished")],
    "protocol error": [Invoke("missing", kwargs={"client": CONNECTED})],
    "endless": [Invoke("hang"), Invoke("poll"), Invoke("own_loop")],
    "loops": [Invoke("loop_id"), Invoke("loop_id")],
    "shapes": [Invoke("shapes", ([{"$ref": "shop.finished"}],), {"key": None})],
    "undefined": [Invoke("nowhere")],
}


@pytest.fixture(scope="module")
def ran(pool):
    plans = tuple(Plan(name, tuple(steps)) for name, steps in PLANS.items())
    return {each.plan_id: each for each in pool.run(Job(CLIENT, plans, "client", {"shop.py": SHOP}))}


def methods(transcript, direction):
    return [message["method"] for message in parsed(transcript, direction) if "method" in message]


def test_a_clients_messages_are_recorded(ran):
    transcript = ran["call"]
    (sent,) = (message for message in parsed(transcript, "sent") if message["method"] == "tools/call")
    (reply,) = (message for message in parsed(transcript, "received") if message.get("id") == sent["id"])
    assert methods(transcript, "sent")[0] == "server/discover"
    assert methods(transcript, "received") == ["notifications/progress"]
    assert [reply["result"]["content"][0]["text"]] == parsed(transcript, "returned") == ["bought"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_timeout_cancels_the_call_and_invents_no_reply(ran, mode):
    (raised,) = events(ran[mode], "raised")
    assert (raised.text.partition(":")[0], raised.line, round(raised.at)) == ("RequestTimeoutError", 10, 1)
    assert not any("error" in message for message in parsed(ran[mode], "received"))
    assert parsed(ran[mode], "probe") == [[]]


def test_the_handshake_is_recorded(ran):
    expected = ["initialize", "notifications/initialized", "tools/call", "notifications/cancelled"]
    assert methods(ran["legacy"], "sent") == expected


def test_a_protocol_error_is_received_and_raised(ran):
    assert parsed(ran["protocol error"], "received")[-1]["error"]["code"] == -32602
    assert texts(ran["protocol error"], "raised")[0].startswith("MCPError: ")


def test_a_call_that_cannot_finish_has_no_outcome_and_later_steps_go_on(ran):
    assert [(event.kind, event.step) for event in ran["endless"].events] == [("returned", 2)]


def test_steps_share_one_loop(ran):
    first, second = texts(ran["loops"], "returned")
    assert first == second


def test_results_become_json(ran):
    ((model, *rest),) = parsed(ran["shapes"], "returned")
    assert model["isError"] is True
    assert rest == [{"x": [1]}, [[[]]], {"key": None}, "range(0, 2)"]


def test_a_missing_function_is_named(ran):
    assert texts(ran["undefined"], "raised") == ["AttributeError: module 'client' has no attribute 'nowhere'"]


def test_a_script_without_steps_runs_as_main(pool):
    source = f"""{SHOP}
from mcp import Client
async def main():
    async with Client(mcp) as client:
        print((await client.call_tool('buy', {{'seconds': 9000}})).content[0].text)
if __name__ == '__main__':
    raise SystemExit(anyio.run(main))
"""
    transcript = run_one(pool, source, role="script")
    assert (texts(transcript, "output"), texts(transcript, "error")) == (["bought\n"], [])
    assert "tools/call" in methods(transcript, "sent")
