"""A delivery company's web API, at https://api.carrier.test."""

import anyio
import httpx2

KEY = "ck-4417-violet"

places = {"P-100": "Lisbon", "P-200": "Quito"}
delay = 0.25
# "" while it works. Otherwise "unreachable", "slow", or the status that it answers with.
trouble = ""


async def api(request: httpx2.Request) -> httpx2.Response:
    await anyio.sleep(delay)
    if trouble == "unreachable":
        raise httpx2.ConnectError("Connection refused")
    if trouble == "slow":
        raise httpx2.ReadTimeout("Timed out")
    if trouble:
        return httpx2.Response(int(trouble), text="Try again later")
    if request.headers.get("X-Api-Key") != KEY:
        return httpx2.Response(401, text="Who are you?")
    if (parcel := request.url.params.get("parcel")) not in places:
        return httpx2.Response(404, text="No such parcel")
    return httpx2.Response(200, json={"place": places[parcel]})


async def locate(parcel: str, headers: dict[str, str] | None = None) -> str | None:
    """Asks the API where a parcel is. Returns None if it is unknown, and raises httpx2.HTTPError if the API fails."""
    async with httpx2.AsyncClient(headers={"X-Api-Key": KEY}) as web:
        response = await web.get("https://api.carrier.test/track", params={"parcel": parcel}, headers=headers)
    if response.status_code == 404:
        return None
    return response.raise_for_status().json()["place"]
