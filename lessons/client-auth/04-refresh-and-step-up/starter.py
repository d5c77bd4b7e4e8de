import browser
from mcp import Client
from mcp.client.oauth import AuthorizationFailedError, InMemoryOAuthStore, OAuthApp

SERVER = "https://notes.example.test/mcp"


async def sign_in(auth, challenge):
    started = await auth.start_authorization()
    await auth.finish_authorization(await browser.visit(started.url))


async def use(user_id: str, tool: str, arguments: dict) -> str:
    app = OAuthApp(
        "Chat",
        store=InMemoryOAuthStore(),
        redirect_uri="https://chat.example.test/oauth/{issuer_hash}/callback",
        authorization_handler=sign_in,
        client_metadata_url="https://chat.example.test/client.json",
    )
    async with Client(SERVER, auth=app.auth(SERVER, user_id="me")) as client:
        result = await client.call_tool(tool, arguments)
    return result.content[0].text


async def disconnect(user_id: str) -> None:
    pass
