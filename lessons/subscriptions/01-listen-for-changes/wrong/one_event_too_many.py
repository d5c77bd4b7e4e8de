# fails: count
# en: The length is tested only when another event arrives. Test it straight after you append.
# es: La longitud solo se comprueba cuando llega otro evento. Compruébala justo después de añadir.
async def next_statuses(client, train, count):
    uri = f"train://{train}"
    statuses = []
    async with client.listen(resource_subscriptions=[uri]) as events:
        async for _event in events:
            if len(statuses) == count:
                break
            result = await client.read_resource(uri)
            statuses.append(result.contents[0].text)

    return statuses
