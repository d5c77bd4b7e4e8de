# fails: out-of-order
# en: A response does not answer the oldest request. It answers the one whose id it repeats.
# es: Una respuesta no contesta a la solicitud más antigua, sino a aquella cuyo id repite.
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
            waiting.pop(0)
    return waiting
