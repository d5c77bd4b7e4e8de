# fails: good-marker
# en: A README may name several servers. Look for your name among all the markers, and not only in the first.
# es: Un README puede nombrar varios servidores. Busca tu nombre entre todas las marcas, y no solo en la
#     primera.
import re

SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def listing(project: dict, readme: str, user: str, url: str | None = None) -> dict:
    """The contents of server.json. `project` is the [project] table, and `user` is a GitHub name."""
    name = f"io.github.{user}/{project['name']}"
    if name not in re.findall(r"mcp-name: (\S+)", readme)[:1]:
        raise ValueError(f"Add mcp-name: {name} to the README.")
    if len(project["description"]) > 100:
        raise ValueError("The description must have at most 100 characters.")
    package = {
        "registryType": "pypi",
        "identifier": project["name"],
        "version": project["version"],
        "transport": {"type": "stdio"},
    }
    server = {
        "$schema": SCHEMA,
        "name": name,
        "description": project["description"],
        "version": project["version"],
        "packages": [package],
    }
    if url:
        server["remotes"] = [{"type": "streamable-http", "url": url}]
    return server
