import json
import re

import pytest

from academy.accounts.models import User
from academy.grading.verdict import Exchange
from academy.learn.playground.listings import Field, listed_in
from academy.learn.playground.replay import MAX_HISTORY
from academy.sandbox.errors import SandboxBusyError
from tests.learn.workbench.support import post

pytestmark = pytest.mark.django_db
SERVER = """
import sys, time, uuid
from mcp.server import MCPServer

mcp = MCPServer("tickets")
tickets = []
print("loading")

@mcp.tool()
def open_ticket() -> str:
    tickets.append(f"{uuid.uuid4()} at {time.time():.0f}")
    print("ticket", len(tickets))
    return "; ".join(tickets)

@mcp.tool()
def leave() -> str:
    sys.exit(1)
"""


def send(client, path="/en/playground/turn/", *, source=SERVER, **fields):
    return post(client, path, source=source, entropy=7, epoch=1_800_000_000, **fields)


def line_for(client, **fields):
    return json.loads(send(client, "/en/playground/job/", **fields).json()["plans"][0]["steps"][-1]["text"])


def test_starting_lists_the_offers_and_writes_nothing(client, pool):
    reply = send(client).json()

    assert re.findall(r'data-offer="([^"]+)"', reply["offers"]) == ["tool open_ticket", "tool leave"]
    assert "loading" in reply["html"]
    assert not User.objects.exists()


def test_state_lasts_with_its_random_ids_and_only_new_output_is_shown(client, pool):
    first = send(client, offer="tool", name="open_ticket").json()
    ticket = re.search(r"[0-9a-f-]{36} at \d+", first["html"])[0]

    second = send(client, offer="tool", name="open_ticket", history=[first["line"]]).json()["html"]

    assert f"{ticket}; " in second
    assert "ticket 2" in second
    assert "ticket 1" not in second
    assert "loading" not in second


def test_a_malformed_line_is_sent_as_it_is_and_the_server_lives(client, pool):
    reply = send(client, offer="raw", line='{"id": 1,\r\n<oops').json()

    assert (reply["line"], reply["alive"]) == ('{"id": 1, <oops', True)
    assert "No reply" in reply["html"]


def test_a_call_that_kills_the_server_is_not_kept(client, pool):
    reply = send(client, offer="tool", name="leave").json()

    assert not reply["alive"]
    assert reply["faults"][0]["line"] == 17


def test_a_script_shows_its_output_and_is_no_fault(client, pool):
    reply = send(client, source="print(6 * 7)").json()

    assert ">42\n<" in reply["html"]
    assert "notice-danger" not in reply["html"]


def test_a_sample_opens_with_its_requests(client):
    page = client.get("/en/playground/?lesson=hello&sample=0").text

    assert "greeter" in page
    assert "greet(name=" in page


def test_only_a_sample_that_its_lesson_does_not_run_is_called_an_excerpt(client):
    assert "It is an excerpt" in client.get("/en/playground/?lesson=divide&sample=0").text
    assert "It is an excerpt" not in client.get("/en/playground/?lesson=hello&sample=0").text


def test_a_sample_can_import_what_its_lessons_exercise_supplies(client, lessons_dir):
    lesson = lessons_dir / "basics/03-withdraw/en.md"
    lesson.write_text(lesson.read_text().replace("<!-- task -->", "```python\nimport bank\n```\n\n<!-- task -->"))

    assert set(send(client, "/en/playground/job/?lesson=withdraw&sample=0").json()["support"]) == {"bank.py"}


def test_typed_values_become_json_of_their_kind(client):
    typed = [
        ("empty", "required-text", "", ""),
        ("digits", "text", "007", "007"),
        ("number", "number", "2.5", 2.5),
        ("word", "number", "two", "two"),
        ("nan", "number", "NaN", "NaN"),
        ("items", "json", '[1, "ñ"]', [1, "ñ"]),
    ]
    names, kinds, values, expected = map(list, zip(*typed, strict=True))

    line = line_for(
        client, offer="tool", name="t", argument=[*names, "left out"], kind=[*kinds, "text"], value=[*values, ""]
    )

    assert line["params"]["arguments"] == dict(zip(names, expected, strict=True))


def test_after_the_old_handshake_forms_speak_its_revision(client):
    hello = json.dumps({"jsonrpc": "2.0", "id": 0, "method": "initialize"})

    assert "_meta" in line_for(client, offer="resource", name="a://b")["params"]
    assert line_for(client, offer="resource", name="a://b", history=[hello])["params"] == {"uri": "a://b"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"offer": "tool", "argument": "items", "kind": "json", "value": "[1,"}, "“items” is not valid JSON"),
        ({"offer": "raw", "line": "x" * 16_001}, "16000 characters at most"),
        ({"offer": "raw", "history": ["{}"] * MAX_HISTORY}, "Press Restart"),
    ],
)
def test_bad_input_is_named(client, fields, words):
    response = send(client, **fields)

    assert response.status_code == 422
    assert words in response.text


def test_a_full_queue_says_so(client, pool, monkeypatch):
    def refuse(*args, **kwargs):
        raise SandboxBusyError

    monkeypatch.setattr(pool, "run", refuse)

    assert "busy" in send(client).text


@pytest.mark.parametrize("query", ["lesson=nothing", "lesson=hello&sample=9", "lesson=hello&sample=-1"])
def test_an_unknown_sample_is_not_found(client, query):
    assert client.get(f"/en/playground/?{query}").status_code == 404


def test_a_locked_lessons_samples_stay_locked(client, lessons_dir):
    for course in (lessons_dir / "basics").glob("*.md"):
        course.write_text(course.read_text().replace("---\n", "---\naudience: members\n", 1))

    assert client.get("/en/playground/?lesson=hello&sample=0").status_code == 403


def test_a_schema_becomes_fields_whatever_else_the_listing_holds():
    properties = {
        "size": {"anyOf": [{"type": "integer"}, {"type": "null"}], "default": None},
        "colour": {"$ref": "#/$defs/Colour"},
        "loud": {"type": "boolean"},
        "odd": True,
    }
    definitions = {"Colour": {"type": "string", "enum": ["red"]}}
    schema = {"properties": properties, "required": ["colour"], "$defs": definitions}
    listing = json.dumps({"result": {"tools": [{"name": "paint", "inputSchema": schema}, 3], "prompts": "none"}})

    paint, _ = listed_in([Exchange("", listing, "success"), Exchange("", None, "no_reply")])

    assert paint.fields == (
        Field("size", "number", False, "integer", default="null"),
        Field("colour", "json", True, "string", choices=('"red"',)),
        Field("loud", "json", False, "boolean", choices=("true", "false")),
        Field("odd", "json", False, "JSON"),
    )
