# fails: half-done
# en: The reply is a perfect refusal, and the bolts are gone anyway. Read the stock after the failed call.
# es: La respuesta es un rechazo impecable, pero los tornillos han desaparecido. Lee las existencias después de la
#     llamada fallida.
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


@pytest.mark.parametrize("quantity", [1, 10])
async def test_taking_bolts(client, quantity):
    result = await client.call_tool("take", {"part": "bolt", "quantity": quantity})
    assert not result.is_error
    assert await bolts(client) == 10 - quantity


@pytest.mark.parametrize(("part", "quantity"), [("spring", 1), ("bolt", 0), ("bolt", 11)])
async def test_a_refusal_names_the_part_and_changes_nothing(client, part, quantity):
    result = await client.call_tool("take", {"part": part, "quantity": quantity})
    assert result.is_error
    assert part in result.content[0].text


async def test_reading_an_unknown_part(client):
    with pytest.raises(MCPError) as caught:
        await client.read_resource("stock://spring")
    assert caught.value.code == -32602
