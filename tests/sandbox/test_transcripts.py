import json
from dataclasses import asdict

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from academy.sandbox.jobs import Job, Plan, Send
from academy.sandbox.limits import DEFAULT_LIMITS
from academy.sandbox.transcripts import Event, Transcript, parse_transcripts

JOB = Job("", (Plan("a", (Send("{}"),)), Plan("b")))
BEGIN, FINISH = {"kind": "begin"}, {"kind": "end", "text": "finished"}

scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=5)
anything = scalars | st.lists(scalars, max_size=2) | st.dictionaries(st.text(max_size=2), scalars, max_size=2)
near_events = st.fixed_dictionaries(
    {"kind": st.sampled_from(["begin", "end", "received", "output", "error"]) | anything},
    optional=dict.fromkeys(["text", "at", "step", "line", "fatal"], anything | st.just("finished")),
)


def test_events_are_sorted_into_their_plans():
    raw = [BEGIN, {"kind": "sent", "text": "{}", "at": 1, "step": 0}, FINISH, BEGIN, {"kind": "end", "text": "time"}]
    assert parse_transcripts(JOB, raw) == (
        Transcript("a", (Event("sent", "{}", 1, 0),), "finished"),
        Transcript("b", (), "time"),
    )


def test_a_stream_that_breaks_off_is_a_crash():
    assert [transcript.ending for transcript in parse_transcripts(JOB, [BEGIN])] == ["crashed", "not_run"]


def test_pieces_of_a_print_are_joined_and_made_storable():
    raw = [BEGIN, {"kind": "output", "text": "a\0"}, {"kind": "output", "text": "\ud800"}]
    assert parse_transcripts(JOB, raw)[0].events == (Event("output", "a\ufffd\ufffd"),)


def test_a_stream_past_the_caps_is_cut_off():
    raw = [BEGIN, {"kind": "output", "text": "x" * (DEFAULT_LIMITS.plan_text + 1)}, FINISH, BEGIN, FINISH]
    assert parse_transcripts(JOB, raw) == (Transcript("a", (), "output"), Transcript("b", (), "not_run"))


@settings(derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(near_events | anything, max_size=8))
def test_any_stream_gives_one_storable_transcript_for_each_plan(raw):
    transcripts = parse_transcripts(JOB, [BEGIN, *raw])
    assert [transcript.plan_id for transcript in transcripts] == ["a", "b"]
    assert all(event.step in (None, 0) for transcript in transcripts for event in transcript.events)
    assert json.dumps([*map(asdict, transcripts)], allow_nan=False, ensure_ascii=False).encode()
