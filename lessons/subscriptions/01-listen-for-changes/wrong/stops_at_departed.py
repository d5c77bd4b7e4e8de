# fails: count
# en: The sample stopped at `Departed`, but this function stops only when it has `count` texts.
# es: El ejemplo paraba en `Departed`, pero esta función solo para cuando tiene `count` textos.
async def next_statuses(client, train, count):
    uri = f"train://{train}"
    statuses = []
    async with client.listen(resource_subscriptions=[uri]) as events:
        async for _event in events:
            result = await client.read_resource(uri)
            statuses.append(result.contents[0].text)
            if len(statuses) == count or statuses[-1] == "Departed":
                break
    return statuses
