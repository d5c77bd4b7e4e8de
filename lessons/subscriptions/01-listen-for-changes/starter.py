import anyio


async def next_statuses(client, train, count):
    uri = f"train://{train}"
    statuses = []
    while len(statuses) < count:
        await anyio.sleep(5)
        result = await client.read_resource(uri)
        statuses.append(result.contents[0].text)
    return statuses
