# fails: status
# en: A server that returns its complaint, instead of raising it, also names the station. Assert `is_error` too.
# es: Un servidor que devuelve su queja, en vez de lanzarla, también nombra la estación. Comprueba además
#     `is_error`.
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


@pytest.mark.parametrize(("percent", "advice"), [(49, "ride"), (50, "wait")])
async def test_the_question_and_the_advice(percent, advice):
    seen = []

    def fake(request):
        seen.append(request)
        return httpx2.Response(200, json={"percent": percent})

    assert (await ask(fake)).content[0].text == advice
    assert seen[0].url.path == "/rain"
    assert seen[0].url.params["place"] == "harbour"


def broken(request):
    return httpx2.Response(500)


def slow(request):
    raise httpx2.ReadTimeout("No answer.")


@pytest.mark.parametrize("fake", [broken, slow])
async def test_trouble_is_a_tool_error_that_names_the_station(fake):
    failure = await ask(fake)
    assert "harbour" in failure.content[0].text
