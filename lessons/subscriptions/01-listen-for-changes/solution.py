async def next_statuses(client, train, count):
    uri = f"train://{train}"
    statuses = []
    async with client.listen(resource_subscriptions=[uri]) as events:
        async for _event in events:
            result = await client.read_resource(uri)
            statuses.append(result.contents[0].text)
            if len(statuses) == count:
                break
    return statuses
