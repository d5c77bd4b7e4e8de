import pytest
from mcp import Client
from server import mcp, reset

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client():
    reset()
    async with Client(mcp) as connected:
        yield connected


async def test_adding_an_item(client):
    result = await client.call_tool("add_item", {"name": "tea", "quantity": 2})
    assert result is not None
