import desk
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver import AssistantMessage, Message, UserMessage
from mcp.types import INVALID_PARAMS, EmbeddedResource, TextResourceContents

mcp = MCPServer("help-desk")


@mcp.resource("desk://style", mime_type="text/markdown")
def style_guide() -> str:
    """How we write to customers."""
    return desk.style


@mcp.prompt(title="Draft a reply")
def draft_reply(ticket_id: str) -> list[Message]:
    """Draft a reply to one ticket."""
    if ticket_id not in desk.tickets:
        raise MCPError(code=INVALID_PARAMS, message=f"There is no ticket {ticket_id}.")
    text = desk.tickets[ticket_id]["text"]
    guide = TextResourceContents(uri="desk://style", mime_type="text/markdown", text=desk.style)
    return [
        UserMessage(EmbeddedResource(resource=guide)),
        UserMessage(f"Follow the attached guide, and draft a reply to: {desk.example['text']}"),
        AssistantMessage(desk.example["reply"]),
        UserMessage(f"In the same style, but with none of those facts, draft a reply to: {text}"),
    ]
