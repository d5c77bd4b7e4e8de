"""Stand-ins for the two services that the ledger calls: the authorization server and the payment service."""

import secrets
from base64 import b64encode

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

ISSUER_SECRET = secrets.token_urlsafe()
PAYMENTS_KEY = secrets.token_urlsafe()
PAYMENTS = {
    "p-7": {"account": "ada", "credits": 200, "status": "paid"},
    "p-8": {"account": "ada", "credits": 900, "status": "pending"},
    "p-9": {"account": "bo", "credits": 50, "status": "paid"},
}

# The claims of each token. Deleting one revokes it.
tokens: dict[str, dict[str, str]] = {}


def issue_token(account: str, audience: str, scope: str = "ledger:read ledger:write") -> str:
    token = secrets.token_urlsafe()
    tokens[token] = {"sub": account, "aud": audience, "scope": scope, "client_id": "dev"}
    return token


async def introspect(request: Request) -> JSONResponse:
    form = await request.form()
    in_header = (
        request.headers.get("authorization") == "Basic " + b64encode(f"ledger:{ISSUER_SECRET}".encode()).decode()
    )
    in_form = (form.get("client_id"), form.get("client_secret")) == ("ledger", ISSUER_SECRET)
    if not (in_header or in_form):
        return JSONResponse({"error": "invalid_client"}, status_code=401)
    claims = tokens.get(form.get("token"), {})
    return JSONResponse({"active": bool(claims), **claims})


async def payment(request: Request) -> JSONResponse:
    if request.headers.get("x-api-key") != PAYMENTS_KEY:
        return JSONResponse({"error": "bad key"}, status_code=401)
    if record := PAYMENTS.get(request.path_params["id"]):
        return JSONResponse(record)
    return JSONResponse({"error": "no such payment"}, status_code=404)


app = Starlette(routes=[Route("/introspect", introspect, methods=["POST"]), Route("/payments/{id}", payment)])
