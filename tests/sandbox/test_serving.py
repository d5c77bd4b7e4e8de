"""The server role."""

import json

import pytest

from academy.sandbox.jobs import Job, Pause, Plan, Probe, Seed, Send
from tests.sandbox.helpers import (
    BODY_LINE,
    HEADER,
    answers,
    call,
    events,
    parsed,
    request,
    run_each,
    run_one,
    texts,
    tool,
)

OK = tool("return 'ok'")
WORKING = {
    "never started": OK,
    "started": f"{OK}mcp.run()",
    "started under a guard": f"{OK}if __name__ == '__main__':\n    mcp.run()",
    "started for HTTP": f"{OK}mcp.run(transport='streamable-http', port=8000)",
    "started twice": f"{OK}mcp.run()\nmcp.run()",
    "started by asyncio": f"{OK}import asyncio\nasyncio.run(mcp.run_stdio_async())",
    "exits with its result": f"{OK}raise SystemExit(mcp.run())",
    "under another name": f"{OK}app = alias = mcp\ndel mcp",
    "beside another server": f"{OK}other = MCPServer('other')",
    "prints on import": f"print('debug', end='')\n{OK}",
    "prints half a line": tool("print('debug', end='', flush=True)\nreturn 'ok'"),
    "writes to the descriptor": tool("import os\nos.write(1, b'{\\xff')\nreturn 'ok'"),
    "closes stdout": f"import sys\nsys.stdout.close()\n{OK}",
    "drops stdout": f"import sys\nsys.stdout = sys.stderr = sys.stdin = None\n{OK}",
    "runs a loop in a plain tool": tool("import asyncio\nreturn asyncio.run(asyncio.sleep(1, 'ok'))"),
    "calls back into the loop": tool("import anyio, asyncio\nreturn anyio.from_thread.run(asyncio.sleep, 1, 'ok')"),
    "hands work to a thread": tool("import asyncio\nreturn await asyncio.to_thread(str.lower, 'OK')", prefix="async "),
    "opens a database": tool("import sqlite3\nreturn sqlite3.connect(':memory:').execute(\"select 'ok'\").fetchone()"),
    "recurses deeply": tool("""
        import functools
        depth = functools.cache(lambda n: n and depth(n - 1))
        return depth(900) or 'ok'
    """),
    "spins in the background": tool(
        """
        import asyncio
        async def spin():
            while True: await asyncio.sleep(0)
        mcp.task = asyncio.create_task(spin())
        return await asyncio.sleep(2, 'ok')
        """,
        prefix="async ",
    ),
}
# The source, the start of the error's text, its line, and whether it is fatal.
FAILING = {
    "syntax": (tool("return 1 +"), "SyntaxError: invalid syntax", BODY_LINE, True),
    "import": (f"{HEADER}import requests", "ModuleNotFoundError", 3, True),
    "exit on import": (f"{HEADER}import sys; sys.exit()", "SystemExit", 3, True),
    "exit in a tool": (tool("import sys; sys.exit(0)"), "SystemExit: 0", BODY_LINE, True),
    "hard exit": (tool("import os; os._exit(3)"), "SystemExit: 3", BODY_LINE, True),
    "masked": (tool("return 1 / n"), "ZeroDivisionError: division by zero", BODY_LINE, False),
    "endless recursion": (tool("return act()"), "RecursionError", BODY_LINE, False),
    "deep JSON": (tool("import json; json.loads('[' * 100000)"), "RecursionError", BODY_LINE, False),
    "unprintable": (tool("raise type('Odd', (Exception,), {'__str__': None})"), "Odd: <exception", BODY_LINE, False),
    "connection shared with a thread": (
        tool("db.execute('select 1')") + "import sqlite3; db = sqlite3.connect(':memory:')",
        "ProgrammingError: SQLite objects created in a thread",
        BODY_LINE,
        False,
    ),
}
SLEEPERS = f"""{HEADER}
import asyncio, time
@mcp.tool()
async def wait(seconds: float): await asyncio.sleep(seconds); return 'waited'
@mcp.tool()
def block(seconds: float): time.sleep(seconds); return 'blocked'
@mcp.tool()
async def hang(): await asyncio.Event().wait()
@mcp.tool()
async def tick():
    async def forever():
        while True:
            await asyncio.sleep(1)
            crew.ticks += 1
    crew.task = asyncio.create_task(forever())
    return 'ticking'
import crew
"""


@pytest.fixture(scope="module")
def working(pool):
    return run_each(pool, WORKING)


@pytest.fixture(scope="module")
def failing(pool):
    return run_each(pool, {name: case[0] for name, case in FAILING.items()})


@pytest.fixture(scope="module")
def timed(pool):
    plans = (
        Plan("in turn", (call("wait", 1, seconds=20), call("block", 2, seconds=5))),
        Plan("overlapping", (call("block", 1, seconds=20), call("wait", 2, wait=0, seconds=5))),
        Plan("ticking", (call("tick"), call("wait", 2, seconds=0), Pause(3.5), Probe("crew.ticks"))),
        Plan("hanging", (call("hang"), call("wait", 2, seconds=0))),
        Plan("too slow", (call("wait", seconds=100), Probe("crew.ticks", wait=2))),
    )
    return {each.plan_id: each for each in pool.run(Job(SLEEPERS, plans, support={"crew.py": "ticks = 0"}))}


def reply_times(transcript):
    return [(json.loads(event.text)["id"], round(event.at)) for event in events(transcript, "received")]


@pytest.mark.parametrize("name", WORKING)
def test_a_working_server_answers(working, name):
    assert (answers(working[name]), texts(working[name], "error"), working[name].ending) == (["ok"], [], "finished")


def test_prints_are_kept_apart_with_their_step(working):
    assert [(event.text, event.step) for event in events(working["prints on import"], "output")] == [("debug", None)]
    assert [(event.text, event.step) for event in events(working["prints half a line"], "output")] == [("debug", 0)]


@pytest.mark.parametrize("name", FAILING)
def test_an_error_names_the_learners_line(failing, name):
    _, text, line, fatal = FAILING[name]
    (error,) = events(failing[name], "error")
    assert (error.text[: len(text)], error.line, error.fatal) == (text, line, fatal)


def test_the_log_shows_the_learners_frames(pool):
    log = "".join(texts(run_one(pool, tool("return 1 / n"), call()), "log"))
    assert f'File "/app/server.py", line {BODY_LINE}, in act\n    return 1 / n\nZeroDivisionError' in log


def test_a_file_must_make_one_server(pool):
    sources = {"none": "x = 1", "two": f"{HEADER}a, b = mcp, MCPServer('b')\ndel mcp"}
    assert [transcript.ending for transcript in run_each(pool, sources).values()] == ["no_server", "no_server"]


def test_a_lone_surrogate_is_the_learners_error(pool):
    (error,) = events(run_one(pool, "x = '\ud800'"), "error")
    assert error.fatal
    assert "surrogate" in error.text


def test_malformed_lines_reach_the_server(pool):
    lines = ["{", "", "[" * 100_000, "\udcff\ud800", request("tools/list", 7).replace("tools/list", "caf\udce9")]
    transcript = run_one(pool, OK, *map(Send, lines), call())
    assert [event.step for event in events(transcript, "sent")] == list(range(6))
    too_deep, unknown, answered = parsed(transcript, "received")
    assert (too_deep["error"]["code"], unknown["error"]["data"], answered["id"]) == (-32700, "caf\ufffd", 1)


def test_a_step_waits_for_earlier_replies(timed):
    assert reply_times(timed["in turn"]) == [(1, 20), (2, 25)]


def test_a_sleeping_plain_tool_does_not_hold_up_others(timed):
    assert reply_times(timed["overlapping"]) == [(2, 5), (1, 20)]


def test_background_work_moves_the_clock_only_in_a_pause(timed):
    assert reply_times(timed["ticking"]) == [(1, 0), (2, 0)]
    assert texts(timed["ticking"], "probe") == ["3"]


def test_a_request_that_hangs_stays_unanswered(timed):
    assert (reply_times(timed["hanging"]), timed["hanging"].ending) == ([(2, 0)], "finished")


def test_a_wait_gives_up(timed):
    assert [round(event.at) for event in events(timed["too slow"], "probe")] == [2]
    assert reply_times(timed["too slow"]) == []


def test_seeds_refill_in_place_and_support_files_may_be_nested(pool):
    source = tool("return f'{balances} {open(\"data/motd.txt\").read()}'") + "from ship.crew import balances"
    steps = (call(), Seed({"ship.crew.balances": {"Bru": 2}}), call(), Probe("ship.crew.balances"))
    plan = Plan("a", steps, seed={"ship.crew.balances": {"Em": 1}}, files={"data/motd.txt": "hola ñ"})
    (transcript,) = pool.run(Job(source, (plan,), support={"ship/crew.py": "balances = {}", "data/motd.txt": "old"}))
    assert answers(transcript) == ["{'Em': 1} hola ñ", "{'Bru': 2} hola ñ"]
    assert parsed(transcript, "probe") == [{"Bru": 2}]


def test_any_value_can_be_probed(pool):
    support = """
import dataclasses, decimal
Point = dataclasses.make_dataclass('Point', ['x'])
loop = []
loop.append(loop)
value = [float('nan'), decimal.Decimal('1.5'), {2, 1}, Point((1,)), {(1, 2): b'x'}, loop]
"""
    transcript = run_one(pool, OK, Probe("crew.value"), Probe("crew.gone"), support={"crew.py": support})
    assert parsed(transcript, "probe") == [["NaN", 1.5, [1, 2], {"x": [1]}, {"[1, 2]": "b'x'"}, ["..."]], None]


def test_plans_share_no_state(pool):
    source = tool("""
        import crew, logging, os
        seen = [crew.calls, os.path.exists('note'), os.path.exists('/tmp/note'), 'NOTE' in os.environ]
        crew.calls += 1
        open('note', 'w').close(); open('/tmp/note', 'w').close(); os.environ['NOTE'] = '1'
        logging.getLogger('mine').warning('logged')
        logging.disable()
        return str(seen)
    """)
    plans = (Plan("a", (call(),)), Plan("b", (call(),)))
    for transcript in pool.run(Job(source, plans, support={"crew.py": "calls = 0"})):
        assert (answers(transcript), texts(transcript, "log")) == (["[0, False, False, False]"], ["logged\n"])


def test_chance_and_the_date_repeat_only_on_request(pool):
    source = tool("""
        import random, secrets, time, uuid
        return f'{uuid.uuid4()} {secrets.token_hex()} {random.random()} {time.time():.0f}'
    """)
    job = Job(source, (Plan("fixed", (call(),), entropy=7, epoch=1000), Plan("free", (call(),))))
    (fixed, free), (fixed_again, free_again) = ([answers(each)[0].split() for each in pool.run(job)] for _ in range(2))
    assert fixed == fixed_again
    assert fixed[-1] == "1000"
    assert not set(free[:3]) & set(free_again[:3])
