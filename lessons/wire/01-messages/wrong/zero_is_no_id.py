# fails: three-kinds
# en: `0` is a valid id, and Python takes it for false. Ask whether the key is there, with `in`.
# es: `0` es un id válido, y Python lo toma por falso. Pregunta si la clave está, con `in`.
def kind(message: dict) -> str:
    if "method" not in message:
        return "response"
    return "request" if message.get("id") else "notification"


def unanswered(log: list[dict]) -> list:
    waiting = []
    for message in log:
        if kind(message) == "request":
            waiting.append(message["id"])
        elif kind(message) == "response" and message.get("id") in waiting:
            waiting.remove(message["id"])
    return waiting
