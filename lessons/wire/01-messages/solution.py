def kind(message: dict) -> str:
    if "method" not in message:
        return "response"
    return "request" if "id" in message else "notification"


def unanswered(log: list[dict]) -> list:
    waiting = []
    for message in log:
        if kind(message) == "request":
            waiting.append(message["id"])
        elif kind(message) == "response" and message.get("id") in waiting:
            waiting.remove(message["id"])
    return waiting
