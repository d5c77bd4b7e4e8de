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
    return {}


async def sign_in(auth, challenge):
    started = await auth.start_authorization(challenge)
    await auth.finish_authorization(await browser.visit(started.url))


app = OAuthApp(
    "Chat",
    store=InMemoryOAuthStore(),
    redirect_uri=REDIRECT_URI,
    authorization_handler=sign_in,
)


async def read_notes(server_url: str) -> str:
    async with Client(server_url, auth=app.auth(server_url, user_id="ada")) as client:
        result = await client.call_tool("list_notes", {})
    return result.content[0].text
