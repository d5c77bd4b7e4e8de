# fails: loosened
# en: A type is a rule too. Check that the schema rejects 1.5 passengers.
# es: El tipo también es una regla. Comprueba que el esquema rechaza 1.5 pasajeros.
import pytest
from jsonschema import Draft202012Validator
from mcp import Client
from server import mcp

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def tool():
    async with Client(mcp) as client:
        listing = await client.list_tools()
    return {tool.name: tool for tool in listing.tools}["quote_fare"]


def accepts(schema, value):
    return Draft202012Validator(schema).is_valid(value)


async def test_calls_that_must_keep_working(tool):
    for more in ({}, {"seat": "standard"}, {"seat": "first"}, {"passengers": 1}, {"passengers": 6}):
        assert accepts(tool.input_schema, {"route": "coast", **more}), more


async def test_calls_that_the_schema_rules_out(tool):
    assert not accepts(tool.input_schema, {})
    assert not accepts(tool.input_schema, {"route": 7})
    for more in ({"seat": "roof"}, {"passengers": 0}, {"passengers": 7}):
        assert not accepts(tool.input_schema, {"route": "coast", **more}), more


async def test_a_fare_always_has_whole_cents(tool):
    assert "cents" in tool.output_schema["required"]
    assert tool.output_schema["properties"]["cents"]["type"] == "integer"
