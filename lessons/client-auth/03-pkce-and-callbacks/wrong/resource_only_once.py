# fails: signs-in
# en: `resource` goes in the token request as well as in the login URL.
# es: `resource` va en la solicitud del token, además de en la URL de inicio de sesión.
import base64
import hashlib
import secrets

import browser
import httpx2

SERVER = "https://notes.example.test/mcp"
ISSUER = "https://login.example.test"
US = {"client_id": "https://chat.example.test/client.json", "redirect_uri": "https://chat.example.test/callback"}


def challenge_for(verifier: str) -> str:
    digest = hashlib.sha256(verifier.encode()).digest()
    return base64.urlsafe_b64encode(digest).decode().rstrip("=")


async def sign_in() -> str:
    verifier = secrets.token_urlsafe(48)
    state = secrets.token_urlsafe()
    asked = {"response_type": "code", "scope": "notes:read"}
    asked |= {"code_challenge": challenge_for(verifier), "code_challenge_method": "S256"}
    asked |= {"state": state, "resource": SERVER}
    callback = await browser.visit(str(httpx2.URL(f"{ISSUER}/authorize", params=US | asked)))

    answer = httpx2.URL(callback).params
    if answer.get("state") != state:
        raise ValueError("We did not begin this sign-in.")
    if answer.get("iss") != ISSUER:
        raise ValueError("Another authorization server answered.")
    if "error" in answer:
        raise ValueError("The sign-in was refused.")

    form = {"grant_type": "authorization_code", "code": answer["code"]}
    form |= {"code_verifier": verifier}
    async with httpx2.AsyncClient() as web:
        response = await web.post(f"{ISSUER}/token", data=US | form)
    return response.json()["access_token"]
