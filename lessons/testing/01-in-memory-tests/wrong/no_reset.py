# fails: good
# en: A new client does not empty the basket, so each test inherits what the last one left. Call `reset()` in the
#     fixture.
# es: Un cliente nuevo no vacía la cesta, así que cada prueba hereda lo que dejó la anterior. Llama a `reset()` en
#     la fixture.
import pytest
from mcp import Client
from server import mcp, reset

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
async def client():
    async with Client(mcp) as connected:
        yield connected


async def add(client, **arguments):
    result = await client.call_tool("add_item", arguments)
    assert not result.is_error
    return result.structured_content["result"]


async def test_the_default_quantity_is_one(client):
    assert await add(client, name="tea") == 1


async def test_the_same_product_adds_up(client):
    assert await add(client, name="tea", quantity=2) == 2
    assert await add(client, name="tea", quantity=3) == 5


async def test_products_are_kept_apart_and_counted_together(client):
    await add(client, name="tea", quantity=2)
    assert await add(client, name="rice", quantity=4) == 4
    result = await client.call_tool("count_items")
    assert result.structured_content == {"result": 6}
