# fails: lower-limit
# en: A limit has two sides. Test that 0 is refused, and also that 1 is allowed.
# es: Un límite tiene dos lados. Prueba que 0 se rechaza y también que 1 se permite.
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


@pytest.mark.parametrize("quantity", [3, 10])
async def test_taking_bolts(client, quantity):
    result = await client.call_tool("take", {"part": "bolt", "quantity": quantity})
    assert not result.is_error
    assert await bolts(client) == 10 - quantity


@pytest.mark.parametrize(("part", "quantity"), [("spring", 1), ("bolt", 0), ("bolt", 11)])
async def test_a_refusal_names_the_part_and_changes_nothing(client, part, quantity):
    result = await client.call_tool("take", {"part": part, "quantity": quantity})
    assert result.is_error
    assert part in result.content[0].text
    assert await bolts(client) == 10


async def test_reading_an_unknown_part(client):
    with pytest.raises(MCPError) as caught:
        await client.read_resource("stock://spring")
    assert caught.value.code == -32602
