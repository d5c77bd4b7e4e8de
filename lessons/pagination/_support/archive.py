"""The town's photographs."""

from mcp.types import Resource

photos = [
    {"id": 1, "title": "Bridge"},
    {"id": 2, "title": "Fair"},
    {"id": 3, "title": "Harbour"},
    {"id": 4, "title": "Market"},
    {"id": 5, "title": "School"},
]


def as_resource(photo: dict) -> Resource:
    return Resource(uri=f"photo://{photo['id']}", name=photo["title"])
