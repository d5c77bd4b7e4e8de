import press
from mcp.server import MCPServer
from mcp.server.extension import Extension, MethodBinding
from mcp.server.mcpserver import require_client_extension
from mcp.types import RequestParams
from pydantic import Field

mcp = MCPServer("print-shop")
