"""The same lines get the same bytes in reply from the server's sandbox, a browser's worker and plain CPython."""

import json
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from academy.sandbox.downloads import pinned_versions
from academy.sandbox.jobs import Job, Plan, Send
from academy.sandbox.limits import Limits
from academy.sandbox.pool import Pool
from academy.sandbox.transcripts import parse_transcripts
from tests.sandbox.helpers import texts

FIXTURES = Path(__file__).parents[1] / "fixtures" / "wire"
SERVER = FIXTURES / "server.py"
CASES = [json.loads(line) for line in (FIXTURES / "cases.jsonl").read_text().splitlines()]


def plan_for(case):
    first, *overlapping = case["sent"]
    return Plan(case["id"], (*map(Send, [*case["setup"], first]), *(Send(line, wait=0) for line in overlapping)))


def replies_by_case(transcripts):
    return {transcript.plan_id: texts(transcript, "received") for transcript in transcripts}


def replies_on_cpython():
    command = [sys.executable, Path(__file__).with_name("native.py"), SERVER]
    done = subprocess.run(command, input=json.dumps(CASES).encode(), stdout=subprocess.PIPE, check=True, timeout=300)
    return {case["id"]: replies for case, replies in zip(CASES, json.loads(done.stdout), strict=True)}


@pytest.mark.parametrize("package", ["mcp", "pydantic", "anyio"])
def test_cpython_has_the_versions_that_the_sandbox_has(package):
    assert version(package) == pinned_versions()[package]


@pytest.mark.browser
def test_sandbox_browser_and_cpython_agree(runtime, run_in_worker):
    job = Job(SERVER.read_text(), tuple(map(plan_for, CASES)))
    with Pool(runtime, 1, limits=Limits(job_cpu_seconds=120, wall_seconds=300)) as pool:
        in_sandbox = replies_by_case(pool.run(job))
    raw_events = [message["event"] for message in run_in_worker(job) if message["type"] == "event"]

    assert len(CASES) == 102
    for case in CASES:
        assert in_sandbox[case["id"]][len(case["setup"][:1]) :] == case["received"], case["id"]
    assert replies_by_case(parse_transcripts(job, raw_events)) == in_sandbox
    assert replies_on_cpython() == in_sandbox
