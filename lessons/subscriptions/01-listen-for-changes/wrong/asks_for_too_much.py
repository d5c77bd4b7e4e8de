# fails: changes
# en: The filter also asks for changes of the list, which this function has no use for.
# es: El filtro también pide los cambios de la lista, que esta función no necesita.
async def next_statuses(client, train, count):
    uri = f"train://{train}"
    statuses = []
    async with client.listen(resource_subscriptions=[uri], resources_list_changed=True) as events:
        async for _event in events:
            result = await client.read_resource(uri)
            statuses.append(result.contents[0].text)
            if len(statuses) == count:
                break
    return statuses
