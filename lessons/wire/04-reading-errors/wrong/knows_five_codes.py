# fails: each-code
# en: Servers may use codes of their own, and MCP adds three. Give the lookup a default.
# es: Los servidores pueden usar códigos propios, y MCP añade tres. Dale un valor por defecto a la búsqueda.
PROBLEMS = {-32700: "malformed", -32600: "malformed", -32601: "method", -32602: "params", -32603: "server"}


def diagnose(response: dict) -> dict:
    if "error" in response:
        error = response["error"]
        detail, data = error["message"], error.get("data")
        if isinstance(data, dict) and "uri" in data:
            detail += f" ({data['uri']})"
        return {"problem": PROBLEMS[error["code"]], "detail": detail}
    result = response["result"]
    if result.get("isError"):
        return {"problem": "tool", "detail": result["content"][0]["text"]}
    return {"problem": "none", "detail": ""}
