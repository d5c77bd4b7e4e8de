def diagnose(response: dict) -> dict:
    if "error" in response:
        return {"problem": "other", "detail": "Something went wrong"}
    return {"problem": "none", "detail": ""}
