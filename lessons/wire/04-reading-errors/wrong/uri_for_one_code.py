# fails: any-data
# en: An error with any code can have a `uri` in its `data`. Look at `data` whatever the code is.
# es: Un error con cualquier código puede llevar una `uri` en su `data`. Mira `data` sea cual sea el código.
PROBLEMS = {-32700: "malformed", -32600: "malformed", -32601: "method", -32602: "params", -32603: "server"}


def diagnose(response: dict) -> dict:
    if "error" in response:
        error = response["error"]
        detail, data = error["message"], error.get("data")
        if error["code"] == -32602 and isinstance(data, dict) and "uri" in data:
            detail += f" ({data['uri']})"
        return {"problem": PROBLEMS.get(error["code"], "other"), "detail": detail}
    result = response["result"]
    if result.get("isError"):
        return {"problem": "tool", "detail": result["content"][0]["text"]}
    return {"problem": "none", "detail": ""}
