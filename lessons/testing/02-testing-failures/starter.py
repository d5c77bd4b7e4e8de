import pytest
from mcp import Client, MCPError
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


async def bolts(client):
    result = await client.read_resource("stock://bolt")
    return int(result.contents[0].text)


async def test_taking_bolts(client):
    result = await client.call_tool("take", {"part": "bolt", "quantity": 3})
    assert not result.is_error
    assert await bolts(client) == 7
