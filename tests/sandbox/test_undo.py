"""Nothing that a plan changes in a library outlives it."""

import pytest

from academy.sandbox.jobs import Job, Observe, Plan
from academy.sandbox.transcripts import parse_transcripts
from tests.sandbox.helpers import parsed, texts

# Says what it finds, and then changes all of it.
MEDDLER = """
import builtins, contextvars, decimal, json, os, sys, time
from unittest import mock
import httpx2, jwt, mcp
from opentelemetry import context, propagate, trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

print(
    httpx2.AsyncHTTPTransport.handle_async_request.__name__, mcp.stdio_client.__name__, time.sleep.__name__,
    hasattr(json, "mark"), hasattr(builtins, "mark"), hasattr(mcp, "MCPError"), "httpx" in sys.modules,
    "__repr__" in vars(httpx2.Auth), os.getcwd.__class__.__name__, len(sys.meta_path), os.environ.get("MARK"),
    type(trace.get_tracer_provider()).__name__, type(propagate.get_global_textmap()).__name__, context.get_value("a"),
)
httpx2.AsyncHTTPTransport.handle_async_request = mcp.stdio_client = lambda: None
setattr(time, "sleep", print)
json.mark, builtins.mark = 1, 2
httpx2.Auth.__repr__ = str
del mcp.MCPError
sys.modules["httpx"] = httpx2
sys.meta_path.append(sys.meta_path[0])
mock.patch("os.getcwd").start()
os.environ["MARK"] = "1"
jwt.register_algorithm("mine", jwt.algorithms.NoneAlgorithm())
provider = TracerProvider()
trace.set_tracer_provider(provider)
assert trace.get_tracer_provider() is provider
propagate.set_global_textmap(TraceContextTextMapPropagator())
context.attach(context.set_value("a", 1))
"""
TWICE = Job(MEDDLER, (Plan("first"), Plan("second")), "script")


def findings(transcripts):
    assert [texts(transcript, "error") for transcript in transcripts] == [[]] * len(transcripts)
    return {"".join(texts(transcript, "output")) for transcript in transcripts}


def test_a_later_plan_finds_the_libraries_as_they_were(pool):
    assert len(findings(pool.run(TWICE))) == 1


@pytest.mark.browser
def test_so_does_a_later_job_in_the_same_worker(run_in_worker):
    events = [message["event"] for message in run_in_worker(TWICE, TWICE) if message["type"] == "event"]
    transcripts = parse_transcripts(Job("", TWICE.plans * 2), events)
    assert [transcript.ending for transcript in transcripts] == ["finished"] * 4
    assert len(findings(transcripts)) == 1


def test_so_does_a_later_run_of_a_test_file(pool):
    source = "import json\ndef test_it():\n    assert not hasattr(json, 'mark')\n    json.mark = 1"
    transcripts = pool.run(Job(source, TWICE.plans, "tests"))
    assert [parsed(transcript, "test")[0]["outcome"] for transcript in transcripts] == ["passed"] * 2


def test_spans_are_recorded_only_in_the_plan_that_reads_them(pool):
    source = "from opentelemetry import trace\ntrace.get_tracer('a').start_span('look').end()"
    plans = (Plan("reads", (Observe("spans"),)), Plan("does not"), Plan("reads again", (Observe("spans"),)))
    transcripts = pool.run(Job(source, plans, "script"))
    assert [[span["name"] for span in parsed(each, "span")] for each in transcripts] == [["look"], [], ["look"]]
