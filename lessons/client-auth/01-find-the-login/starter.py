from urllib.parse import urlsplit

import httpx2


async def discover(server_url: str, metadata_url: str) -> dict:
    async with httpx2.AsyncClient() as web:
        server = (await web.get(metadata_url)).json()
        issuer = server["authorization_servers"][0]
        response = await web.get(f"{issuer}/.well-known/oauth-authorization-server")
        return response.json()
