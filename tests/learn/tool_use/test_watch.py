import json
import re
from html import unescape
from uuid import uuid4

import pytest

from academy.learn.tool_use.loop import MOST_REPLIES
from academy.progress.models import Attempt, XpAward
from academy.tutor.models import Usage
from tests.accounts.support import browser_of
from tests.tutor.model_server import calls, chunk, drips, responds, says, sends

pytestmark = pytest.mark.usefixtures("pool")

ASKS = """
from typing import Annotated
from pydantic import BaseModel
from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve

mcp = MCPServer("bin")

class Sure(BaseModel):
    yes: bool

def ask() -> Elicit[Sure]:
    return Elicit("Really empty it?", Sure)

@mcp.tool()
def empty(sure: Annotated[Sure, Resolve(ask)]) -> str:
    return "Emptied"
"""


@pytest.fixture
def start(learner, divide):
    browser = browser_of(learner)

    def post(source=divide.exercise.solution, **fields):
        fields = {"request": "Share 6 among nobody", "run": uuid4().hex, "entropy": 1, "epoch": 1} | fields
        return browser.post("/en/tool-use/watch/?exercise=divide", {"source": source, **fields})

    post.browser = browser
    return post


def events_of(response):
    return (json.loads(line.decode().removeprefix("data: ")) for line in response.streaming_content)


def steps_of(response):
    *events, last = events_of(response)
    assert last == {"done": True}
    final = (event["html"] for event in events if "data-pending" not in event["html"])
    return [" ".join(unescape(re.sub("<[^>]+>", " ", html.partition("<details")[0])).split()) for html in final]


def test_a_model_reads_the_error_recovers_and_answers(start, model, learner):
    model.will(calls(("divide", {"a": 6, "b": 0})), calls(("divide", {"a": 6, "b": 2})), says("Each gets 3."))

    failed, worked, answer = steps_of(start())

    assert "divide(a=6, b=0) The call failed" in failed
    assert worked.endswith("divide(a=6, b=2) Result 3.0")
    assert answer == "The model answers Each gets 3."
    first, second, _third = (request.body for request in model.requests)
    assert [tool["function"]["name"] for tool in first["tools"]] == ["divide"]
    assert second["messages"][-1]["tool_call_id"] == "call_0"
    assert "zero" in second["messages"][-1]["content"]
    assert Usage.objects.get(user=learner).requests == 3
    assert not Attempt.objects.exists()
    assert not XpAward.objects.exists()


def test_a_model_gets_neither_the_code_nor_a_traceback(start, model, divide):
    model.will(calls(("divide", {"a": 6, "b": 0})), says("It failed."))
    steps_of(start(divide.exercise.starter))
    sent = json.dumps(model.requests[-1].body)
    assert "Error executing tool divide" in sent
    assert not re.search("ZeroDivisionError|a / b", sent)


def test_a_model_that_never_answers_is_stopped(start, model):
    model.will(calls(("divide", {"a": 1, "b": 1})))
    assert "so it was stopped" in steps_of(start())[-1]
    assert len(model.requests) == MOST_REPLIES


def test_bad_calls_go_back_to_the_model_as_errors(start, model):
    model.will(calls(("divide", '{"a": '), ("multiply", {})), says("Sorry."))
    broken, unknown, _answer = steps_of(start())
    assert "not a JSON object" in broken
    assert "Unknown tool: multiply" in unknown


def test_calls_that_share_an_index_are_told_apart_by_their_ids(start, model):
    whole = [{"id": f"c{n}", "function": {"name": "divide", "arguments": {"a": n, "b": 1}}} for n in (4, 5)]
    model.will(sends(chunk(tool_calls=whole, finish_reason="stop"), "[DONE]"), says("Done."))
    assert [step[-3:] for step in steps_of(start())[:2]] == ["4.0", "5.0"]


def test_a_model_never_answers_for_the_user(start, model):
    model.will(calls(("empty", {})), says("It was cancelled."))
    step, _answer = steps_of(start(ASKS))
    assert "Really empty it?" in step
    assert "Emptied" not in step


def test_what_a_model_writes_stays_text(start, model):
    model.will(calls(("<img src=x>", {})), says("<script>alert(1)</script>"))
    assert not re.search("<img|<script", "".join(event.get("html", "") for event in events_of(start())))


def test_the_tutors_quota_ends_a_run(start, model, settings):
    settings.TUTOR_LEARNER_DAILY_LIMIT = 2
    model.will(calls(("divide", {"a": 1, "b": 1})))
    assert (len(steps_of(start())), len(model.requests)) == (3, 2)


def test_a_failing_provider_costs_no_reply(start, model, learner):
    model.will(responds(500))
    assert len(steps_of(start())) == 1
    assert Usage.objects.get(user=learner).requests == 0


def test_stop_hangs_up_on_the_model(start, model):
    model.will(drips)
    run = uuid4().hex
    events = events_of(start(run=run))
    next(event for event in events if " and" in event["html"])
    start.browser.post("/en/tool-use/stop/", {"run": run})
    assert {"done": True} not in list(events)
    assert model.hung_up.wait(5)


def test_a_second_press_starts_no_second_run(start, model):
    run = uuid4().hex
    steps_of(start(run=run))
    assert (start(run=run).status_code, len(model.requests)) == (409, 1)


def test_a_broken_server_is_explained_and_no_model_is_asked(start, model):
    assert "line 1" in start("def broken(").json()["html"]
    assert model.requests == []


def test_with_no_model_none_is_offered_or_imitated(start):
    panel = start.browser.get("/en/tool-use/?exercise=divide").text
    assert ("Be the model" in panel, 'value="watch"' in panel, start().status_code) == (True, False, 409)
