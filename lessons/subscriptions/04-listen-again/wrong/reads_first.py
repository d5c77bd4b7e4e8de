# fails: during-a-read
# en: A change between the read and the start of the stream is missed. Read inside the `async with` block.
# es: Se pierde un cambio entre la lectura y el inicio del flujo. Lee dentro del bloque `async with`.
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
            if await refresh(client, uri):
                return
            async with client.listen(resource_subscriptions=[uri]) as events:
                async for _event in events:
                    if await refresh(client, uri):
                        return
        except SubscriptionLost:
            pass
        await anyio.sleep(2)
