"""The payment service, at https://payments.example.test. It answers GET /payments/<id>."""

import time

import httpx2

key = "test-key"
records = {
    "p-7": {"account": "ada", "credits": 200, "status": "paid"},
    "p-8": {"account": "ada", "credits": 900, "status": "pending"},
    "p-9": {"account": "bo", "credits": 50, "status": "paid"},
}
# How it misbehaves: "slow", "offline" or "broken".
trouble = ""


def api(request: httpx2.Request) -> httpx2.Response:
    if trouble == "slow":
        time.sleep(60)
    if trouble == "offline":
        raise httpx2.ConnectError("Connection refused")
    if trouble == "broken":
        return httpx2.Response(500, text="Internal Server Error")
    if request.headers.get("x-api-key") != key:
        return httpx2.Response(401, json={"error": "bad key"})
    record = records.get(request.url.path.removeprefix("/payments/"))
    return httpx2.Response(200, json=record) if record else httpx2.Response(404, json={"error": "no such payment"})
