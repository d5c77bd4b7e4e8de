# fails: any-data
# en: `data` has no fixed shape. Make sure that it is a dict before you look inside it.
# es: `data` no tiene forma fija. Asegúrate de que es un dict antes de mirar dentro.
PROBLEMS = {-32700: "malformed", -32600: "malformed", -32601: "method", -32602: "params", -32603: "server"}


def diagnose(response: dict) -> dict:
    if "error" in response:
        error = response["error"]
        detail, data = error["message"], error.get("data")
        if data and "uri" in data:
            detail += f" ({data['uri']})"
        return {"problem": PROBLEMS.get(error["code"], "other"), "detail": detail}
    result = response["result"]
    if result.get("isError"):
        return {"problem": "tool", "detail": result["content"][0]["text"]}
    return {"problem": "none", "detail": ""}
