# fails: drops
# en: A closed stream raises nothing, so it is opened again with no pause. Pause after the `try` statement.
# es: Un flujo cerrado no lanza nada, así que se reabre sin pausa. Haz la pausa después de la sentencia `try`.
import anyio
import screen
from mcp.client.subscriptions import SubscriptionLost


async def refresh(client, uri):
    """Show the status if it is new. Return True if the train has departed."""
    result = await client.read_resource(uri)
    status = result.contents[0].text
    if screen.shown[-1:] != [status]:
        screen.shown.append(status)
    return status == "Departed"


async def follow(client, train):
    uri = f"train://{train}"
    while True:
        try:
            async with client.listen(resource_subscriptions=[uri]) as events:
                if await refresh(client, uri):
                    return
                async for _event in events:
                    if await refresh(client, uri):
                        return
        except SubscriptionLost:
            await anyio.sleep(2)
