# fails: already-done
# en: The first reply may already be final. Look at its status before you wait and ask again.
# es: La primera respuesta puede ser ya definitiva. Mira su estado antes de esperar y volver a preguntar.
import anyio
import shop


async def call_tool(name, arguments):
    reply = await shop.send("tools/call", {"name": name, "arguments": arguments})
    if reply["resultType"] != "task":
        return reply
    while reply["resultType"] == "task" or reply["status"] == "working":
        await anyio.sleep(reply.get("pollIntervalMs", 1000) / 1000)
        reply = await shop.send("tasks/get", {"taskId": reply["taskId"]})
    if reply["status"] == "completed":
        return reply["result"]
    if reply["status"] == "input_required":
        await shop.send("tasks/cancel", {"taskId": reply["taskId"]})
    raise RuntimeError(f"The task gave no result. Its status is {reply['status']}.")
