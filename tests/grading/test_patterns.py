import pytest

from academy.content.text import Text
from academy.grading.jsonish import mentions
from academy.grading.messages import BUILT_IN, PLACEHOLDER, fill
from academy.grading.patterns import difference, matches
from academy.grading.wire import exchanges
from academy.sandbox.transcripts import Event


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ({"a": 1}, {"a": 1.0000001, "b": 2}, {"a": True}),
        ({"$exactly": {"a": {"b": 1}}}, {"a": {"b": 1}}, {"a": {"b": 1, "c": 2}}),
        ([1, 2], [1, 2], [1, 2, 3]),
        ({"$unordered": [1, 2]}, [2, 1], [1, 1]),
        ({"a": {"$absent": True}}, {}, {"a": None}),
        ({"a": {"$any": True}}, {"a": 0}, {"a": ""}),
        ({"$type": "integer"}, 1, 1.5),
        ({"$contains": {"id": 2}}, [{"id": 1}, {"id": 2}], [{"id": 1}]),
        ({"$contains": "ERROR"}, "an error", "fine"),
        ({"$one_of": [1, "a"]}, "a", "b"),
        ({"$not": 1}, 2, 1),
        ({"$between": [1, 5]}, 5, 6),
    ],
)
def test_a_pattern_tells_two_values_apart(pattern, matching, other):
    assert matches(matching, pattern)
    assert not matches(other, pattern)


def test_a_difference_names_its_place():
    assert difference({"a": [{"b": 1}]}, {"a": [{"b": 2}]}, "body").path == "body.a[0].b"


@pytest.mark.parametrize(
    "value", [200, "200", "has 200.0.", "saldo: 200,00", "(200,999.0)", "9.5,200.0", {"a": [200.0]}]
)
def test_a_number_is_stated_in_any_usual_way(value):
    assert mentions(value, 200)


@pytest.mark.parametrize("value", ["2000", "1200", "200.5", "1,200.00", True])
def test_a_part_of_another_number_states_nothing(value):
    assert not mentions(value, 200)


def test_a_placeholder_cannot_read_attributes():
    assert fill(Text("{a.__class__} {a}"), {"a": 1}).en == "{a.__class__} 1"


@pytest.mark.parametrize("code", BUILT_IN)
def test_feedback_has_the_same_placeholders_in_both_languages(code):
    words = BUILT_IN[code]

    assert words.es
    assert set(PLACEHOLDER.findall(words.en)) == set(PLACEHOLDER.findall(words.es))


def test_replies_are_paired_by_id_whatever_their_order():
    lines = [
        ("sent", '{"id":1,"method":"a"}'),
        ("sent", '{"id":2,"method":"b"}'),
        ("sent", '{"method":"c"}'),
        ("sent", "{broken"),
        ("received", '{"id":2,"error":{"code":-32601}}'),
        ("received", '{"id":1,"result":{"isError":true}}'),
    ]

    outcomes = [exchange.outcome for exchange in exchanges(Event(*line) for line in lines)]

    assert outcomes == ["tool_error", "protocol_error", "notification", "no_reply"]
