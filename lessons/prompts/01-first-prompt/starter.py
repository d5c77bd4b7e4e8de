import desk
from mcp.server import MCPServer

mcp = MCPServer("help-desk")

# Add the prompt triage here.
