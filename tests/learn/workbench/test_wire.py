import importlib
import json
from html import unescape
from pathlib import Path

import pytest
from django.template.loader import render_to_string
from django.utils.html import strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp import Client
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult

from academy.content.text import Text
from academy.grading.verdict import Exchange, Fault, ScenarioResult, Verdict
from academy.learn.templatetags.wire import pretty_json

MARKUP = "<img src=x> `<id>`"
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8)


def shown(html):
    return unescape(strip_tags(html))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(VALUES, max_size=3))
def test_a_message_is_shown_as_indented_json(value):
    assert shown(pretty_json(json.dumps(value))) == json.dumps(value, indent=2)


def test_a_message_keeps_the_very_tokens_that_were_sent():
    assert shown(pretty_json('{"a":1.50,"a":1e999}')) == '{\n  "a": 1.50,\n  "a": 1e999\n}'
    assert shown(pretty_json('{"a": <broken')) == '{"a": <broken'


@pytest.mark.parametrize(
    ("outcome", "words"),
    [("success", "Success"), ("tool_error", "Tool error"), ("protocol_error", "Protocol error -32601 Nope")],
)
def test_each_outcome_is_named_in_words(outcome, words):
    exchange = Exchange("{}", '{"error": {"code": -32601, "message": "Nope"}}', outcome)

    assert words in shown(render_to_string("components/wire.html", {"exchanges": [exchange]}))


def test_whatever_a_program_wrote_stays_text():
    text = Text(MARKUP)
    wire = (Exchange(json.dumps([MARKUP]), MARKUP, "tool_error", MARKUP, MARKUP), Exchange(MARKUP, MARKUP, "raised"))
    scenario = ScenarioResult("a", text, text, text, True, "failed", "", text, False, wire, MARKUP, MARKUP)

    html = render_to_string("components/verdict.html", {"verdict": Verdict("failed", (scenario,), Fault("x", text))})

    assert "<img" not in html
    assert "<code>&lt;id&gt;</code>" in html


def test_every_name_that_the_editor_completes_is_in_the_pinned_sdk():
    names = json.loads((Path(__file__).parents[3] / "frontend/src/sdk.json").read_text())
    owners = {"mcp": MCPServer, "ctx": Context, "client": Client, "result": CallToolResult(content=[])}
    offered = [(importlib.import_module(module), listed) for module, listed in names["modules"].items()]
    offered += [(owners[owner], listed) for owner, listed in names["members"].items()]

    assert [name for owner, listed in offered for name in listed if not hasattr(owner, name)] == []


def test_a_test_is_shown_as_a_test_and_not_as_a_message():
    tests = [Exchange("test_a", "passed", "test_passed", "test_a"), Exchange("test_b", MARKUP, "test_failed", "test_b")]

    html = render_to_string("components/wire.html", {"exchanges": tests})

    assert " ".join(shown(html).split()) == f"test_a Test passed test_b Test failed {MARKUP}"


@pytest.mark.parametrize(
    ("value", "expected"), [([1], "[1]"), ({"text": "a" * 60}, f'{{ "text": "{"a" * 60}" }}')], ids=["short", "long"]
)
def test_a_function_is_called_and_a_long_result_is_indented(value, expected):
    html = render_to_string("components/wire.html", {"exchanges": [Exchange("f()", json.dumps(value), "returned")]})

    assert " ".join(shown(html).split()) == f"Called f() Came back Returned {expected}"
