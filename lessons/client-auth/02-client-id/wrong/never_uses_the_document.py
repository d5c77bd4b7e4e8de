# fails: signs-in
# en: Publishing the document is not enough. Pass its address to `OAuthApp` as `client_metadata_url`.
# es: No basta con publicar el documento. Pasa su dirección a `OAuthApp` como `client_metadata_url`.
import os

import browser
from mcp import Client
from mcp.client.oauth import InMemoryOAuthStore, OAuthApp, RegisteredClient, ServerSettings

NOTES = "https://notes.example.test/mcp"
WORK = "https://work.example.test/mcp"
WORK_ISSUER = "https://id.example.test"
DOCUMENT_URL = "https://chat.example.test/client.json"
REDIRECT_URI = "https://chat.example.test/oauth/{issuer_hash}/callback"


def client_document() -> dict:
    return {
        "client_id": DOCUMENT_URL,
        "client_name": "Chat",
        "redirect_uris": [REDIRECT_URI.format(issuer_hash="cimd")],
        "grant_types": ["authorization_code", "refresh_token"],
        "token_endpoint_auth_method": "none",
    }


async def sign_in(auth, challenge):
    started = await auth.start_authorization(challenge)
    await auth.finish_authorization(await browser.visit(started.url))


approved = RegisteredClient(
    issuer=WORK_ISSUER,
    client_id=os.environ["WORK_CLIENT_ID"],
    client_secret=os.environ["WORK_CLIENT_SECRET"],
)
app = OAuthApp(
    "Chat",
    store=InMemoryOAuthStore(),
    redirect_uri=REDIRECT_URI,
    authorization_handler=sign_in,
    server_settings={WORK: ServerSettings(client=approved)},
)


async def read_notes(server_url: str) -> str:
    async with Client(server_url, auth=app.auth(server_url, user_id="ada")) as client:
        result = await client.call_tool("list_notes", {})
    return result.content[0].text
