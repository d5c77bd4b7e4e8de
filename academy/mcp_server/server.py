"""What the academy offers over MCP."""

from importlib.metadata import version

from mcp.server import MCPServer
from mcp.types import Resource, ToolAnnotations

from academy.mcp_server import checkups, documents, practice, reading

_INSTRUCTIONS = (
    "MCP Academy teaches the Model Context Protocol with the official Python SDK. Find a lesson with search_lessons or "
    "list_lessons, read it, and get its exercise. The user is here to learn: coach them, and let them write the code."
)
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)


def _writes(*, idempotent: bool) -> ToolAnnotations:
    return ToolAnnotations(
        read_only_hint=False, destructive_hint=False, idempotent_hint=idempotent, open_world_hint=False
    )


class _Academy(MCPServer):
    async def list_resources(self) -> list[Resource]:
        """Authors add lessons while the site runs, and each caller sees their own."""
        return await documents.list_documents()


server = _Academy(
    "mcp-academy",
    title="MCP Academy",
    version=version("mcp-academy"),
    instructions=_INSTRUCTIONS,
    # A stream that stays open would hold one of the threads that serve pages.
    subscriptions=False,
    log_level=None,
)

server.add_tool(reading.list_lessons, title="List lessons", annotations=_READS)
server.add_tool(reading.search_lessons, title="Search lessons", annotations=_READS)
server.add_tool(reading.read_lesson, title="Read a lesson", annotations=_READS)
server.add_tool(practice.get_exercise, title="Get an exercise", annotations=_READS)
server.add_tool(practice.check_exercise, title="Check an exercise", annotations=_writes(idempotent=True))
server.add_tool(practice.take_hint, title="Take a hint", annotations=_writes(idempotent=False))
server.add_tool(practice.my_progress, title="My progress", annotations=_READS)
server.add_tool(checkups.check_up, title="Check up a server", annotations=_READS)

server.resource(documents.LESSON_URI, title="A lesson", mime_type=documents.MARKDOWN)(documents.lesson)
server.resource(documents.GLOSSARY_URI, title="The glossary", mime_type=documents.MARKDOWN)(documents.glossary)
server.prompt(title="Coach me")(documents.coach)
