import pytest
from mcp import Client
from mcp.types import Implementation
from server import mcp, reset

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client():
    reset()
    me = Implementation(name="kiosk", version="1")
    async with Client(mcp, client_info=me) as connected:
        yield connected


async def test_pinning_a_note(client):
    result = await client.call_tool("pin_note", {"text": "Lift out of order"})
    assert not result.is_error
