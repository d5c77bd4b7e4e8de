# fails: unreachable
# en: The Python function works even when no client can reach it. Call `count_items` through the client.
# es: La función de Python funciona aunque ningún cliente pueda llegar a ella. Llama a `count_items` a través del
#     cliente.
import pytest
from mcp import Client
from server import count_items, mcp, reset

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


async def test_the_same_product_adds_up(client):
    assert await add(client, name="tea", quantity=2) == 2
    assert await add(client, name="tea", quantity=3) == 5


async def test_products_are_kept_apart_and_counted_together(client):
    await add(client, name="tea", quantity=2)
    assert await add(client, name="rice", quantity=4) == 4
    total = count_items()
    assert (total if isinstance(total, int) else await total) == 6
