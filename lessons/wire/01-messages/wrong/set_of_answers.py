# fails: tricky-ids
# en: An id can be used again once it has been answered, so one answer cannot settle every request with that id. Go
#     through the log in order.
# es: Un id puede reutilizarse una vez respondido, así que una respuesta no cierra todas las solicitudes con ese id.
#     Recorre el registro en orden.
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
    answered = {message.get("id") for message in log if kind(message) == "response"}
    return [each for each in waiting if each not in answered]
