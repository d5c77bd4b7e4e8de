# fails: forgets
# en: After a single call, adding and overwriting give the same number. Add the same product twice.
# es: Tras una sola llamada, sumar y sobrescribir dan el mismo número. Añade dos veces el mismo producto.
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


async def add(client, **arguments):
    result = await client.call_tool("add_item", arguments)
    assert not result.is_error
    return result.structured_content["result"]


async def test_the_default_quantity_is_one(client):
    assert await add(client, name="tea") == 1


async def test_products_are_kept_apart_and_counted_together(client):
    await add(client, name="tea", quantity=2)
    assert await add(client, name="rice", quantity=4) == 4
    result = await client.call_tool("count_items")
    assert result.structured_content == {"result": 6}
