import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from academy.checkup.arguments import MOST_CALLS, arguments_for
from academy.grading.jsonish import dump


class Line(BaseModel):
    sku: str = Field(min_length=10)
    count: int = Field(gt=5, le=9)


class Order(BaseModel):
    lines: list[Line] = Field(min_length=2)
    day: str
    note: str | None = Field(None, max_length=3)
    size: tuple[int, int] = (1, 1)


def test_valid_arguments_fit_the_schema_and_missing_or_wrong_ones_do_not():
    schema = Order.model_json_schema()
    tries = arguments_for(schema)
    validator = jsonschema.Draft202012Validator(schema)
    assert {each.kind for each in tries} == {"valid", "missing", "wrong", "extreme"}
    assert all(validator.is_valid(each.values) == (each.kind == "valid") for each in tries if each.kind != "extreme")
    assert tries[0].values["day"] == "2026-01-15"


def test_extreme_numbers_stay_within_the_schema_s_bounds():
    counts = {each.values.get("count") for each in arguments_for(Line.model_json_schema()) if each.kind == "extreme"}
    assert counts == {6, 9}


@pytest.mark.parametrize("member", [{"$ref": "#/$defs/A"}, {"type": "string", "minLength": 10**12}])
def test_a_schema_cannot_make_arguments_without_end(member):
    members = {f"m{number}": member for number in range(500)}
    node = {"type": "object", "properties": members, "required": list(members)}
    tries = arguments_for(node | {"$defs": {"A": node}})
    assert len(tries) <= MOST_CALLS
    assert max(len(dump(each.values)) for each in tries) < 200_000


KEYS = st.sampled_from(["type", "properties", "required", "items", "enum", "anyOf", "$ref", "minimum", "maxLength"])
SCALARS = st.none() | st.booleans() | st.integers() | st.sampled_from(["string", "array", "object", "number", "type"])
ANYTHING = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4))


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(ANYTHING)
def test_any_json_is_taken_as_a_schema(member):
    assert arguments_for({"properties": {"a": member}, "required": ["a"]})[0].kind == "valid"
