"""Whatever a learner's program does, they are told so plainly, with their own line number."""

import socket

import pytest

from academy.grading.faults import punctuation_fault
from academy.grading.service import MAX_SOURCE_BYTES, check, judge_run, visible_job
from academy.grading.verdict import Verdict
from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.transcripts import Event, Transcript

HEAD = "from mcp.server import MCPServer\nmcp = MCPServer('x')\n@mcp.tool()\ndef divide(a: float, b: float) -> float:\n"


class BrokenPool:
    def __init__(self, error):
        self.error = error

    def run(self, job, ticket):
        raise self.error


@pytest.mark.parametrize(
    ("body", "code", "line", "counts"),
    [
        ("return a +", "syntax", 5, False),
        ("return {“ok”: True}", "curly-quote", 5, False),
        ("return\u00a0a", "invisible-character", 5, False),
        ("import sys; sys.exit(1)", "exit", 5, True),
        ("return float(input())", "input", 5, False),
        ("import socket; socket.socket()", "network", 5, False),
        ("import os; os.system('true')", "process", 5, False),
        ("return divide(a, b)", "recursion", 5, True),
        (f"return open({__file__!r})", "no-file", 5, True),
        ("import os; return os.environ['ACADEMY_DATA_DIR']", "masked-exception", 5, True),
        ("import threading; threading.Thread(target=print).start()", "threads", 5, False),
        ("return 1\nfrom mcp.server.fastmcp import FastMCP", "old-import", 6, True),
        ("return 1\nundefined", "exception", 6, True),
    ],
)
def test_a_mishap_is_named_with_its_line(divide, pool, body, code, line, counts):
    verdict = check(divide, f"{HEAD}    {body}\n", pool=pool)

    assert verdict.status == "failed"
    assert (verdict.fault.code, verdict.fault.line, verdict.counts) == (code, line, counts)
    assert str(line) in verdict.fault.message.en
    assert verdict.fault.message.es != verdict.fault.message.en


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("while True: pass", "time"),
        ("while True: print('x')", "output"),
        ("hoard = [b'x' * 10**7 for _ in range(999)]", "memory"),
    ],
)
def test_a_runaway_fails_the_running_scenario_and_names_its_line(divide, pool, body, code):
    verdict = check(divide, f"{HEAD}    {body}\n", pool=pool)

    assert (verdict.fault.code, verdict.fault.line) == (code, 5)
    assert verdict.scenarios[0].status == "failed"
    assert not verdict.scenarios[1].passed


def test_a_try_at_the_network_is_named_with_its_line(divide, pool):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = f"{HEAD}    import socket; socket.create_connection({listener.getsockname()})\n"

        fault = check(divide, source, pool=pool).fault

    assert (fault.code, fault.line) == ("network", 5)


def test_a_request_that_is_never_answered_is_named(divide, pool):
    source = "import asyncio\n" + HEAD.replace("def ", "async def ") + "    await asyncio.Event().wait()\n"

    message = check(divide, source, pool=pool).failures[0].message.en

    assert "never answered: `divide(a=6, b=3)`" in message


def test_a_missing_tool_does_not_pass_for_a_tool_error(divide, pool):
    verdict = check(divide, divide.files.solution.replace("def divide", "def div"), pool=pool)

    assert [failure.code for failure in verdict.failures] == ["missing-tool", "missing-tool"]


def test_a_file_with_no_server_is_told_so(divide, pool):
    assert check(divide, "# nothing yet\n", pool=pool).fault.code == "no_server"


@pytest.mark.parametrize("mischief", ["sys.stdout.close()", "sys.stdout = None"])
def test_losing_stdout_leaves_the_verdict_that_the_replies_deserve(divide, pool, mischief):
    source = divide.files.solution.replace("    if b", f"    import sys; {mischief}\n    if b")

    assert check(divide, source, pool=pool).passed


@pytest.mark.parametrize(
    ("source", "code"),
    [(" \n", "empty"), ("#" * (MAX_SOURCE_BYTES + 1), "too-large"), ("a = '\ud800'", "bad-character")],
    ids=["empty", "large", "surrogate"],
)
def test_some_code_is_refused_without_a_sandbox(divide, source, code):
    verdict = check(divide, source, pool=BrokenPool(AssertionError()))

    assert (verdict.status, verdict.fault.code, verdict.counts) == ("failed", code, False)
    assert [result.status for result in verdict.scenarios] == ["not_run", "not_run"]


@pytest.mark.parametrize(("error", "code"), [(SandboxUnavailableError(), "unavailable"), (SandboxBusyError(), "busy")])
def test_a_fault_of_ours_is_called_ours(divide, error, code):
    verdict = check(divide, divide.files.solution, pool=BrokenPool(error))

    assert (verdict.status, verdict.fault.code, verdict.counts) == ("unavailable", code, False)


@pytest.mark.parametrize(
    "text", ["", "[]", "[" * 100_000, '{"id":1,"result":7}', '{"id":1,"result":{"content":[3,{"text":{}}]}}'], ids=len
)
def test_forged_events_neither_pass_nor_raise(lab, text):
    events = (Event("sent", '{"id":1,"method":"x"}', step=0), Event("received", text), Event("probe", text, step=1))
    transcripts = [Transcript(plan.id, events, "finished") for plan in visible_job(lab).plans]

    assert judge_run(lab, "x = 1", transcripts).status == "failed"


def test_missing_transcripts_do_not_pass(divide):
    assert judge_run(divide, "x = 1", []).status == "failed"


def test_a_verdict_survives_storage(divide, pool):
    verdict = check(divide, divide.files.starter, pool=pool)

    assert verdict.failures[0].fault
    assert Verdict.from_json(verdict.to_json()) == verdict


def test_punctuation_is_mended_in_code_and_left_in_strings_and_comments():
    source = 'a = "Dijo “hola”"  # “sí”\u00a0\nif a:\n\u00a0\u00a0b = {“it’s”: ‘x’}\n'

    assert punctuation_fault(source, 1) is None
    assert punctuation_fault(source, 3).repaired == 'a = "Dijo “hola”"  # “sí”\u00a0\nif a:\n  b = {"it’s": \'x\'}\n'
