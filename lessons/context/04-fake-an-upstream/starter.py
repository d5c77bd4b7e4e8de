import httpx2
import pytest
from mcp import Client
from server import create_server

pytestmark = pytest.mark.anyio


async def ask(fake):
    """Call ride_advice for the harbour, with `fake` in place of the weather service."""
    async with Client(create_server(httpx2.MockTransport(fake))) as client:
        return await client.call_tool("ride_advice", {"station": "harbour"})


async def test_a_dry_day():
    def fake(request):
        return httpx2.Response(200, json={"percent": 10})

    result = await ask(fake)
    assert result.content[0].text == "ride"
