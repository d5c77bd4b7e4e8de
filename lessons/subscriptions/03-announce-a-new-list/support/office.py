import anyio

states = [True, False]


async def reports():
    """Every ten seconds, whether the ticket office is open."""
    for is_open in states:
        await anyio.sleep(10)
        yield is_open
