# fails: health
# en: A tool is reached through the MCP endpoint. A page of its own needs `custom_route`.
# es: A una herramienta se llega por el endpoint de MCP. Una página propia necesita `custom_route`.
import greenhouse
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from starlette.responses import JSONResponse

mcp = MCPServer("greenhouse")


@mcp.tool()
def moisture(bed: str) -> int:
    """Read how moist a bed's soil is, in percent."""
    if bed not in greenhouse.beds:
        raise ToolError(f"There is no bed called {bed}.")
    return greenhouse.beds[bed]


@mcp.tool()
def health() -> dict:
    return {"beds": len(greenhouse.beds)}


if __name__ == "__main__":
    mcp.run(transport="streamable-http", port=9000, streamable_http_path="/greenhouse")
