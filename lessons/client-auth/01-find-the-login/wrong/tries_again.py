# fails: other-issuer
# en: A document with the wrong `issuer` must stop the search. Raise `ValueError` instead of trying the next address.
# es: Un documento con otro `issuer` debe detener la búsqueda. Lanza `ValueError` en vez de probar la siguiente dirección.
from urllib.parse import urlsplit

import httpx2


def addresses(issuer: str) -> list[str]:
    parts = urlsplit(issuer)
    root, path = f"{parts.scheme}://{parts.netloc}", parts.path.rstrip("/")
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
                    continue
                return login
    raise ValueError("The issuer publishes no metadata.")
