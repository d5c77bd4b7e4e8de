# fails: ends-badly
# en: A failed or cancelled task never becomes `completed`. Poll only while it is `working`.
# es: Una tarea fallida o cancelada nunca pasa a `completed`. Consulta solo mientras esté `working`.
import anyio
import shop


async def call_tool(name, arguments):
    reply = await shop.send("tools/call", {"name": name, "arguments": arguments})
    if reply["resultType"] != "task":
        return reply
    while reply["status"] != "completed":
        await anyio.sleep(reply.get("pollIntervalMs", 1000) / 1000)
        reply = await shop.send("tasks/get", {"taskId": reply["taskId"]})
    if reply["status"] == "completed":
        return reply["result"]
    if reply["status"] == "input_required":
        await shop.send("tasks/cancel", {"taskId": reply["taskId"]})
    raise RuntimeError(f"The task gave no result. Its status is {reply['status']}.")
