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


@mcp.custom_route("/health", methods=["GET"])
async def health(request):
    return JSONResponse({"beds": len(greenhouse.beds)})


if __name__ == "__main__":
    mcp.run(transport="streamable-http", port=9000, streamable_http_path="/greenhouse")
