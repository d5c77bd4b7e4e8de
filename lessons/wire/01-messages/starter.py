def kind(message: dict) -> str:
    if message.get("result"):
        return "response"
    if message.get("id"):
        return "request"
    return "notification"


def unanswered(log: list[dict]) -> list:
    waiting = []
    for message in log:
        if kind(message) == "request":
            waiting.append(message["id"])
        elif kind(message) == "response":
            waiting.pop(0)
    return waiting
