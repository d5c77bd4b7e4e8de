import post
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("club")


@mcp.tool()
def send_reminders(members: list[str]) -> str:
    """Remind members that their fee is due."""
    try:
        for member in members:
            post.send(member)
    except (post.NoAddressError, post.MailboxBusyError) as error:
        raise ToolError(f"Sending failed: {error}") from None
    return "All sent."
