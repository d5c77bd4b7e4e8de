# fails: final-slash
# en: `hostname` leaves out the port, so the request goes to another service. Use `netloc`, which keeps it.
# es: `hostname` omite el puerto, así que la solicitud va a otro servicio. Usa `netloc`, que lo conserva.
from urllib.parse import urlsplit

import httpx2


def addresses(issuer: str) -> list[str]:
    parts = urlsplit(issuer)
    root, path = f"{parts.scheme}://{parts.hostname}", parts.path.rstrip("/")
    return [
        f"{root}/.well-known/oauth-authorization-server{path}",
        f"{root}/.well-known/openid-configuration{path}",
        f"{root}{path}/.well-known/openid-configuration",
    ]


async def discover(server_url: str, metadata_url: str) -> dict:
    async with httpx2.AsyncClient() as web:
        server = (await web.get(metadata_url)).json()
        if server["resource"] != server_url:
            raise ValueError("The metadata describes another server.")
        issuer = server["authorization_servers"][0]
        for address in addresses(issuer):
            response = await web.get(address)
            if response.status_code == 200:
                login = response.json()
                if login["issuer"] != issuer:
                    raise ValueError("The metadata describes another issuer.")
                return login
    raise ValueError("The issuer publishes no metadata.")
