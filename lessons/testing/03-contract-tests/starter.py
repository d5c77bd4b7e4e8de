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
    return listing.tools[0]


def accepts(schema, value):
    return Draft202012Validator(schema).is_valid(value)


async def test_the_arguments(tool):
    assert list(tool.input_schema["properties"]) == ["route", "seat", "passengers"]
