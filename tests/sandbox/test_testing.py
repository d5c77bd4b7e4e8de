"""The tests role."""

from dataclasses import replace

import pytest

from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import Limits
from academy.sandbox.pool import Pool
from tests.sandbox.helpers import events, parsed, texts, tool

TESTS = """import pytest
from mcp import Client
from server import mcp

@pytest.fixture
async def client():
    async with Client(mcp) as client:
        yield client

@pytest.mark.anyio
@pytest.mark.parametrize('n', [1, 2])
async def test_doubles(client, n):
    text = (await client.call_tool('act', {'n': n})).content[0].text
    assert text == str(2 * n)

@pytest.mark.anyio
async def test_inside_a_task_group():
    async with Client(mcp) as client:
        print('looking')
        assert not await client.list_tools(), 'there are tools'

def test_unknown_fixture(nowhere): pass

@pytest.mark.skip(reason='later')
def test_skipped(): pass

async def test_unmarked(): pass
"""
OWN_BACKEND = "@pytest.fixture\ndef anyio_backend():\n    return 'asyncio'\n"
DOUBLES, SQUARES = {"server.py": tool("return 2 * n")}, {"server.py": tool("return n * n")}


@pytest.fixture(scope="module")
def ran(pool):
    plans = (Plan("good", files=DOUBLES), Plan("broken", files=SQUARES), Plan("empty", files={"server.py": ""}))
    return {each.plan_id: each for each in pool.run(Job(TESTS, plans, "tests"))}


def outcomes(transcript):
    return {test["name"]: test["outcome"] for test in parsed(transcript, "test")}


def test_each_test_has_one_outcome(ran):
    assert outcomes(ran["good"]) == {
        "test_doubles[1]": "passed",
        "test_doubles[2]": "passed",
        "test_inside_a_task_group": "failed",
        "test_unknown_fixture": "error",
        "test_skipped": "skipped",
        "test_unmarked": "failed",
    }


def test_each_plan_meets_its_own_server(ran):
    first, second, *_ = parsed(ran["broken"], "test")
    assert (first["outcome"], second["outcome"]) == ("failed", "passed")
    assert first["message"].startswith("assert '1' == '2'")


def test_a_failure_has_its_message_and_line(ran):
    failure = events(ran["good"], "test")[2]
    assert (parsed(ran["good"], "test")[2]["message"].splitlines()[0], failure.line) == ("there are tools", 20)


def test_only_the_learners_prints_are_output_and_no_wire_is_shown(ran):
    assert (texts(ran["good"], "output"), texts(ran["good"], "sent")) == (["looking\n"], [])


def test_a_collection_error_is_fatal(ran):
    (error,) = ran["empty"].events
    assert (error.kind, error.text.partition(":")[0], error.line, error.fatal) == ("error", "ImportError", 3, True)


def test_the_learner_may_choose_the_backend_and_floods_are_capped(pool):
    flood = "def test_flood():\n    import server\n    while server.act(3) == 9: print('x' * 100)\n"
    plans = (Plan("flooded", files=SQUARES), Plan("good", files=DOUBLES))
    flooded, good = pool.run(Job(TESTS + OWN_BACKEND + flood, plans, "tests"))
    assert flooded.ending == "output"
    assert outcomes(good)["test_doubles[1]"] == outcomes(good)["test_flood"] == "passed"


@pytest.mark.slow
def test_a_suite_gets_more_time_than_another_job(runtime):
    class OnlyTestsHaveTime(Limits):
        def job_seconds_for(self, role):
            return 24 if role == "tests" else 0

    job = Job("sum(range(10**7))\ndef test_nothing(): pass\n", (Plan("only"),), "tests")

    with Pool(runtime, 1, limits=OnlyTestsHaveTime()) as pool:
        endings = [pool.run(replace(job, role=role))[0].ending for role in ("tests", "script")]

    assert endings == ["finished", "time"]
