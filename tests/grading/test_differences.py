"""A failed comparison is worded for the learner."""

import pytest

from academy.grading.messages import UnmetError
from academy.grading.observations import SUBJECTS
from academy.grading.readings import require_match
from academy.grading.service import check

NOTICE = "Tonight: Saturn\nMind the step"


def feedback(value, pattern, path="body"):
    with pytest.raises(UnmetError) as failure:
        require_match(value, pattern, path=path, call="f()")
    return failure.value.message


@pytest.mark.parametrize(
    ("value", "pattern", "words"),
    [
        ("x", {"$one_of": [{"$contains": "a"}, {"$contains": "b"}]}, 'contains `"a"` or something that contains `"b"`'),
        ("x", {"$not": {"$contains": "x"}}, 'anything but something that contains `"x"`'),
        (1, {"a": {"$any": True}, "b": 2}, "an object with `a` (a value that is not empty) and `b` (`2`)"),
        ([], [{"$type": "object"}], "a list of a value of type `object`. Its length is 0, and should be 1."),
        ([], {"$contains": {"n": {"$between": [1, 5]}}}, "`n` (a number from 1 to 5)"),
        ([1], {"$unordered": [1, {"$exactly": {"a": 2}}]}, 'Yours lacks `{"a": 2}`.'),
        ([1, 3], {"$unordered": [1]}, "Yours has an extra `3`."),
        (f"{NOTICE}\n", NOTICE, 'After `"n\\nMind the step"`, yours has an extra `"\\n"`.'),
        (NOTICE.replace("\n", ""), {"$one_of": ["Closed", NOTICE]}, 'yours lacks `"\\n"`.'),
        ("a" * 300 + "b", "a" * 300 + "c", 'yours has `"b"` in place of `"c"`.'),
        (" a", "a", 'At the start, yours has an extra `" "`.'),
        ("Rye", "rye", "They differ only in capitals."),
    ],
)
def test_feedback_says_what_was_wanted_and_where_the_value_differs(value, pattern, words):
    message = feedback(value, pattern)

    assert words in message.en
    assert "$" not in message.en + message.es
    assert "body" not in message.en + message.es


@pytest.mark.parametrize(
    ("path", "value", "pattern", "words"),
    [
        ("body", 1, 2, "the result is `1`"),
        ("body", {"a": [1]}, {"a": [2]}, "`a[0]` in the result is `1`"),
        ("tools", {}, {"add": {"$any": True}}, "the tool `add` is missing"),
        ("tools", {"add": {"title": "a"}}, {"add": {"title": "b"}}, "`title` in the tool `add` is"),
        ("upstream", [{"path": "/a"}], [{"path": "/b"}], "`path` in item 1 of the list of requests that your code"),
        ("result", {"ttlMs": 1}, {"ttlMs": 2}, "`result.ttlMs` is `1`"),
    ],
)
def test_a_place_has_a_name_that_the_learner_knows(path, value, pattern, words):
    assert words in feedback(value, pattern, path).en


@pytest.mark.parametrize("subject", SUBJECTS)
def test_whatever_can_be_observed_is_named_in_words(subject):
    assert f"`{subject}" not in feedback(["a"], ["b"], subject).en


SHELF = """
[[scenario]]
id = "one"
WORDS
values.item = { visible = "rye", word = true }
step = [
  { call = "put", arguments.item = "salt" },
  { probe = "shelf.items", equals = ["salt"] },
  { call = "put", arguments.item = "{item}" },
  { call = "put", arguments.item = "rye" },
  { probe = "shelf.items", equals = ["salt", "{item}", "rye"] },
]
"""
FORGETFUL = """
import shelf
from mcp.server import MCPServer
mcp = MCPServer("shelf")
@mcp.tool()
def put(item: str) -> str:
    shelf.items.append(item[:4])
    return "ok"
"""


def test_wrong_state_names_each_call_that_can_have_caused_it_and_explains_a_made_up_word(exercise_of, pool):
    exercise = exercise_of(SHELF, support={"shelf.py": "items = []"})

    (failure,) = check(exercise, FORGETFUL, pool=pool, seed=1).failures

    salt, culprit, last = (exchange.summary for exchange in failure.wire)
    assert failure.message.en.startswith(f"After `{culprit}` and `{last}`, `shelf.items[1]` is")
    assert salt not in failure.message.en
    assert "is a made-up word" in failure.message.en


def test_a_call_that_is_made_twice_says_which_time_failed(exercise_of, pool):
    steps = ", ".join(f'{{ call = "put", arguments.item = "a", text = "{text}" }}' for text in ("ok", "full"))
    exercise = exercise_of(f'[[scenario]]\nid = "one"\nWORDS\nstep = [{steps}]', support={"shelf.py": "items = []"})

    (failure,) = check(exercise, FORGETFUL, pool=pool).failures

    assert "2 times, and this was number 2" in failure.message.en
