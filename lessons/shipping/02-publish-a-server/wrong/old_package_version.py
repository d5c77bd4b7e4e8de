# fails: package
# en: The version inside `packages` is the one that gets installed. Take it from the project too.
# es: La versión de dentro de `packages` es la que se instala. Tómala también del proyecto.
import re

SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def listing(project: dict, readme: str, user: str, url: str | None = None) -> dict:
    """The contents of server.json. `project` is the [project] table, and `user` is a GitHub name."""
    name = f"io.github.{user}/{project['name']}"
    if name not in re.findall(r"mcp-name: (\S+)", readme):
        raise ValueError(f"Add mcp-name: {name} to the README.")
    if len(project["description"]) > 100:
        raise ValueError("The description must have at most 100 characters.")
    package = {
        "registryType": "pypi",
        "identifier": project["name"],
        "version": "1.0.0",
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
