# fails: refusal-differs
# en: A refusal can differ between eras too. Send a blank note through the same fixture.
# es: Un rechazo también puede cambiar de una era a otra. Envía una nota en blanco con la misma fixture.
import pytest
from mcp import Client
from mcp.types import Implementation
from server import mcp, reset

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=["2026-07-28", "legacy"])
async def client(request):
    reset()
    me = Implementation(name="kiosk", version="1")
    async with Client(mcp, client_info=me, mode=request.param) as connected:
        yield connected


async def test_notes_are_signed_and_kept_in_order(client):
    for text in ("Lift out of order", "Lift mended"):
        result = await client.call_tool("pin_note", {"text": text})
        assert not result.is_error
    board = await client.call_tool("read_notes")
    assert board.structured_content == {"result": ["kiosk: Lift out of order", "kiosk: Lift mended"]}
