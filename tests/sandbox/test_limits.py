import threading
import time

import psutil
import pytest

from academy.sandbox.deno import deno_executable
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import DEFAULT_LIMITS, Limits
from academy.sandbox.pool import Pool
from academy.sandbox.process import Sandbox
from academy.sandbox.transcripts import Recording
from tests.sandbox.helpers import BODY_LINE, answers, call, events, run_each, run_one, texts, tool

ONE_SECOND = Limits(plan_cpu_seconds=1)
THREE_PLANS = (Plan("before", (call(),)), Plan("bad", (call(n=1),)), Plan("after", (call(),)))
LACKING = {
    "import threading; threading.Thread(target=print).start()": "threads",
    "import concurrent.futures as f; f.ThreadPoolExecutor().submit(print)": "threads",
    "import socket; socket.socket()": "network",
    "import urllib.request; urllib.request.urlopen('http://127.0.0.1:{port}')": "network",
    "import httpx2; httpx2.get('http://127.0.0.1:{port}')": "network",
    "import anyio; anyio.run(anyio.connect_tcp, '127.0.0.1', {port})": "network",
    "import anyio, mcp; anyio.run(mcp.Client('http://127.0.0.1:{port}').__aenter__)": "network",
    "import subprocess; subprocess.run(['true'])": "process",
    "import os; os.system('true')": "process",
    "import anyio; anyio.run(anyio.run_process, ['true'])": "process",
    "input('Name? ')": "input",
    "import sys; sys.stdin.read()": "input",
}


def endings(transcripts):
    return [transcript.ending for transcript in transcripts]


@pytest.mark.slow
def test_an_endless_loop_ends_its_plan_and_keeps_what_came_before(runtime):
    with Pool(runtime, 1, limits=ONE_SECOND) as pool:
        before, bad, after = pool.run(Job(tool("print('here', end='')\nwhile n: pass\nreturn 'ok'"), THREE_PLANS))
    assert endings([before, bad, after]) == ["finished", "time", "not_run"]
    assert (answers(before), texts(bad, "output")) == (["ok"], ["here"])


@pytest.mark.slow
def test_time_spent_off_the_cpu_is_not_the_learners(runtime):
    sandbox = Sandbox(runtime, deno_executable(), ONE_SECOND)
    try:
        sandbox.wait_until_ready()
        process = psutil.Process(sandbox.pid)
        process.suspend()
        threading.Timer(1.5, process.resume).start()
        assert endings(sandbox.run(Job(tool("return 'ok'"), THREE_PLANS))) == ["finished"] * 3
    finally:
        sandbox.close()


@pytest.mark.slow
def test_a_slow_reader_is_not_the_learners_time(runtime, monkeypatch):
    add = Recording.add
    monkeypatch.setattr(Recording, "add", lambda *args: (time.sleep(0.004), add(*args)))
    with Pool(runtime, 1, limits=ONE_SECOND) as pool:
        assert answers(run_one(pool, tool("for i in range(3000): print(i, '.' * 99)\nreturn 'ok'"), call())) == ["ok"]


def test_a_flood_ends_only_its_own_plan(pool):
    transcripts = pool.run(Job(tool("while n: print('x')\nreturn 'ok'"), THREE_PLANS))
    assert endings(transcripts) == ["finished", "output", "finished"]
    assert sum(len(event.text) for event in transcripts[1].events) == DEFAULT_LIMITS.plan_text


@pytest.mark.parametrize(
    "statement",
    ["os.write(1, b'x' * 99)", "logging.error('x' * 999)", "print('x' * 10**7)"],
)
def test_a_flood_in_every_plan_stops_the_job(pool, statement):
    transcripts = pool.run(Job(f"import logging, os\nwhile True: {statement}", THREE_PLANS * 4))
    assert transcripts[0].ending == "output"
    assert transcripts[-1].ending == "not_run"


def test_the_cap_counts_text_and_not_lines(pool):
    transcript = run_one(pool, tool("for i in range(30000): print(i)\nreturn 'ok'"), call())
    assert ("".join(texts(transcript, "output")).split(), answers(transcript)) == ([*map(str, range(30000))], ["ok"])


def test_a_memory_bomb_names_its_line(pool):
    transcripts = pool.run(Job(tool("return len([bytearray(10**7) for _ in range(1000 * n)])"), THREE_PLANS))
    assert endings(transcripts) == ["finished", "memory", "not_run"]
    assert [event.line for event in events(transcripts[1], "error")] == [BODY_LINE]


def test_files_count_as_memory(pool):
    source = tool("for i in range(1000): open(f'/tmp/{i}', 'wb').write(b'x' * 10**7)")
    assert run_one(pool, source, call()).ending == "memory"


@pytest.fixture(scope="module")
def lacking(pool, listener):
    port = listener.getsockname()[1]
    return run_each(pool, {body: tool(body.format(port=port)) for body in LACKING})


@pytest.mark.parametrize("body", LACKING)
def test_what_the_sandbox_lacks_is_named(lacking, body):
    assert events(lacking[body], "limit")[0].text == LACKING[body]
    assert lacking[body].ending == "finished"


def test_a_limit_names_its_line(lacking):
    assert [event.line for event in events(lacking["input('Name? ')"], "limit")] == [BODY_LINE]
