"""Stands in for a server that has the Tasks extension."""

import anyio

task_id = "t-81f3"
# The task as each reply in turn shows it. With none, the tool answers at once.
states = [
    {"status": "working", "pollIntervalMs": 2000},
    {"status": "working", "pollIntervalMs": 5000},
    {"status": "completed", "result": {"content": [{"type": "text", "text": "Your book is ready."}]}},
]
# Each request, with the seconds since the first.
requests = []
_times = []


async def send(method, params):
    _times.append(anyio.current_time())
    requests.append({"at": round(_times[-1] - _times[0], 2), "method": method, "params": params})
    if method == "tools/call" and not states:
        return {"resultType": "complete", "content": [{"type": "text", "text": "Printed."}]}
    if method == "tasks/cancel":
        return {"resultType": "complete"}
    if not states:
        raise LookupError("There is nothing more to ask about this task.")
    kind = "task" if method == "tools/call" else "complete"
    return {"resultType": kind, "taskId": task_id, "ttlMs": 86_400_000, **states.pop(0)}
