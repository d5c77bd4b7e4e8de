import json
import socket
import subprocess
import sys
import traceback
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from academy.tutor.client import ModelError
from academy.tutor.endpoint import current_endpoint, settings_problem
from academy.tutor.streaming import stream_reply, whole_reply
from tests.tutor.model_server import (
    KEY,
    ModelServer,
    breaks_off,
    chunk,
    drips,
    only_thinks,
    responds,
    says,
    sends,
    stalls,
)

HELLO = [{"role": "user", "content": "Hello"}]


def reply(schema=None, **changes):
    return whole_reply(replace(current_endpoint(), **changes), HELLO, schema=schema)


def shown():
    """Each state of the reply that a learner could see."""
    return list(dict.fromkeys(filter(None, stream_reply(current_endpoint(), HELLO))))


def failure(**changes):
    with pytest.raises(ModelError) as caught:
        reply(**changes)
    return caught.value


def test_a_reply_arrives_in_pieces(model):
    model.will(says("¿Qué devuelve la herramienta?"))

    assert shown() == ["¿Qué", "¿Qué devuelve", "¿Qué devuelve la", "¿Qué devuelve la herramienta?"]
    [request] = model.requests
    assert request.path == "/v1/chat/completions"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body == {"model": "test-model", "messages": HELLO, "max_tokens": 4096, "stream": True}


@pytest.mark.parametrize(
    ("behaviour", "notice"),
    [
        (responds(401), "unauthorised"),
        (responds(404), "rejected"),
        (responds(400), "rejected"),
        (responds(429), "throttled"),
        (responds(500), "failed"),
        (responds(400, "API key not valid. Please pass a valid API key.", in_array=True), "unauthorised"),
        (responds(402, "Insufficient credits"), "no_credit"),
        (responds(429, "You exceeded your current quota", code="insufficient_quota"), "no_credit"),
        (responds(400, "The prompt was filtered", code="content_filter"), "filtered"),
        (says("Here is", "content_filter"), "filtered"),
        (sends(chunk("Here is", "stop"), chunk(finish_reason="content_filter"), "[DONE]"), "filtered"),
        (says("Here is", "error"), "failed"),
        (only_thinks, "thinking"),
        (says("<think>Let me see", "length"), "thinking"),
        (says("<think>Let me see</think>"), "empty"),
        (breaks_off("data: [DONE]", cleanly=True), "cut"),
        (responds(200), "empty"),
        (says(""), "empty"),
        (says(" \n "), "empty"),
        (breaks_off("Look at"), "cut"),
        (breaks_off("Look at", cleanly=True), "cut"),
        (sends('{"choices": ['), "malformed"),
        (sends("[1, 2]"), "malformed"),
        (sends("null"), "malformed"),
        (sends('{"choices": "none"}'), "malformed"),
        (sends('{"choices": [{"delta": {"content": 7}}]}'), "malformed"),
        (sends('{"error": {"message": "out of memory"}}'), "failed"),
    ],
)
def test_each_fault_is_named_and_not_retried(model, behaviour, notice):
    model.will(behaviour)

    assert failure().notice == notice
    assert len(model.requests) == 1


@pytest.mark.parametrize("behaviour", [stalls(), stalls(after="Look"), drips], ids=["silent", "halfway", "endless"])
def test_a_slow_model_times_out(model, behaviour):
    model.will(behaviour)

    assert failure(timeout=0.3).notice == "timeout"


@pytest.mark.parametrize(
    "behaviour",
    [
        says("<think>\nSecret\n</think>\n\nLook here."),
        says("[THINK]Secret[/THINK]Look here."),
        says("Look <thinking>Secret</thinking>here."),
        sends(*map(chunk, ["<th", "ink>Secret</", "think>Look here."]), chunk(finish_reason="stop")),
        sends(chunk(reasoning="Secret"), chunk("Look here.", "stop")),
        sends(chunk([{"type": "thinking", "thinking": "Secret"}, {"type": "text", "text": "Look here."}], "stop")),
        sends(chunk("Look here."), "[DONE]"),
    ],
    ids=["tags", "brackets", "midway", "split tags", "own field", "parts", "no finish_reason"],
)
def test_only_the_reply_is_ever_shown_however_it_is_sent(model, behaviour):
    model.will(behaviour)

    states = shown()

    assert states[-1] == "Look here."
    assert all("Look here.".startswith(state) for state in states)


def test_thinking_with_only_a_closing_tag_is_taken_back_and_held_back_from_then_on(model):
    model.will(says("Secret " * 1000 + "</think>Look"), says("Secret </think> Look"), says("Secret", "length"))
    assert (shown()[-1], shown(), failure().notice) == ("Look", ["Look"], "thinking")

    model.will(says("No thinking"))
    assert (shown(), shown()) == (["No thinking"], ["No", "No thinking"])


def test_a_tag_that_the_reply_talks_about_stays(model):
    model.will(says("Write `<think>` and `</think>` if a < b"))

    assert reply() == "Write `<think>` and `</think>` if a < b"


def test_thinking_does_not_count_against_the_visible_limit(model):
    model.will(says(f"<think>{'so ' * 200}</think>{'word ' * 10}"), says("word " * 100), drips)

    assert reply(reply_chars=50) == "word " * 10
    assert reply(reply_chars=50) == "word " * 10 + " […]"
    assert reply(reply_chars=7, timeout=0.5) == "and and […]"


def test_reasoning_effort_is_sent_when_it_is_set(model, settings):
    settings.LLM_REASONING_EFFORT = "low"
    reply()

    assert model.requests[0].body["reasoning_effort"] == "low"


def test_fewer_tokens_are_asked_of_a_server_with_a_small_context(model):
    model.will(responds(400, "This model's maximum context length is 8192 tokens."), says("Look"))

    assert (reply(), [request.body["max_tokens"] for request in model.requests]) == ("Look", [4096, 800])


def test_a_refused_connection(model):
    with socket.socket() as bound_but_not_listening:
        bound_but_not_listening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{bound_but_not_listening.getsockname()[1]}/v1"

        assert failure(base_url=url).notice == "unreachable"


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_is_seconds_or_a_date(model, status):
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    model.will(*(responds(status, headers={"Retry-After": value}) for value in ("20", in_an_hour, "soon")))

    assert [failure().retry_after for _ in range(3)] == [20, pytest.approx(3600, abs=120), 0]


def test_closing_the_stream_hangs_up_on_a_silent_model(model):
    model.will(stalls(after="Look"))
    pieces = stream_reply(current_endpoint(), HELLO)
    assert next(filter(None, pieces)) == "Look"

    pieces.close()

    assert model.hung_up.wait(20)


def test_a_reply_that_ignores_the_limit_is_cut_and_marked(model):
    model.will(says("word " * 500))

    assert reply(reply_tokens=16) == ("word " * 500)[:128] + " […]"


def test_chunks_without_choices_are_dropped_and_unstorable_characters_replaced(model):
    text = json.dumps({"choices": [{"delta": {"content": "a\0b\ud800"}, "finish_reason": "stop"}]})
    model.will(sends('{"choices": []}', '{"usage": {}}', text))

    assert reply() == "a\ufffdb\ufffd"


def test_options_that_the_server_does_not_know_are_given_up(model):
    model.will(
        responds(400, "Use 'max_completion_tokens' instead."), responds(400, "Unknown response_format"), says("{}")
    )

    assert reply(schema={"type": "object"}) == "{}"
    assert set(model.requests[-1].body) == {"model", "messages", "stream", "max_completion_tokens"}


@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_that_the_provider_quotes_is_in_no_error(model, status):
    model.will(responds(status, f"Incorrect API key provided: {KEY}"))

    error = failure()

    assert KEY not in error.detail + "".join(traceback.format_exception(error)) + repr(current_endpoint())


def test_openai_variables_are_ignored(model, monkeypatch):
    with ModelServer() as other:
        monkeypatch.setenv("OPENAI_BASE_URL", other.url)
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "from-the-environment")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: from-the-environment\nAuthorization: from-the-environment")

        reply(api_key="")

    assert not other.requests
    assert "authorization" not in model.requests[0].headers
    assert "from-the-environment" not in str(model.requests[0].headers)


def test_openai_variables_alone_make_no_model(model, settings, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    settings.LLM_BASE_URL = ""

    assert current_endpoint() is None


def test_a_redirect_is_not_followed(model):
    with ModelServer() as other:
        model.will(responds(307, headers={"Location": f"{other.url}/chat/completions"}))

        assert failure().notice == "rejected"
        assert not other.requests


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LLM_BASE_URL", ""),
        ("LLM_BASE_URL", "llm.example/v1"),
        ("LLM_BASE_URL", "https://me:secret@llm.example/v1"),
        ("LLM_BASE_URL", "https://llm.example/v1?key=secret"),
        ("LLM_BASE_URL", "https://llm.example:port/v1"),
        ("LLM_MODEL", ""),
        ("LLM_API_KEY", "secret\nsecret"),
    ],
)
def test_an_unusable_setting_is_named_and_means_no_model(model, settings, name, value):
    setattr(settings, name, value)

    assert current_endpoint() is None
    assert settings_problem().startswith(f"ACADEMY_{name}")
    assert "secret" not in settings_problem()


@pytest.mark.slow
def test_the_site_starts_without_importing_openai():
    program = "import sys, django; django.setup(); import academy.tutor.replies; sys.exit('openai' in sys.modules)"

    subprocess.run([sys.executable, "-c", program], check=True)
