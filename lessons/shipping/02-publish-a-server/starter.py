SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"


def listing(project: dict, readme: str, user: str, url: str | None = None) -> dict:
    """The contents of server.json. `project` is the [project] table, and `user` is a GitHub name."""
    return {"$schema": SCHEMA, "name": project["name"], "description": project["description"], "version": "1.0.0"}
