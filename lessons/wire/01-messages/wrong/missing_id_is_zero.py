# fails: tricky-ids
# en: 0 is a real id, so it cannot stand for a missing one. An error without an id answers no request.
# es: 0 es un id válido, así que no puede representar a uno que falta. Un error sin id no contesta a ninguna
#     solicitud.
def kind(message: dict) -> str:
    if "method" not in message:
        return "response"
    return "request" if "id" in message else "notification"


def unanswered(log: list[dict]) -> list:
    waiting = []
    for message in log:
        if kind(message) == "request":
            waiting.append(message["id"])
        elif kind(message) == "response" and message.get("id", 0) in waiting:
            waiting.remove(message.get("id", 0))
    return waiting
