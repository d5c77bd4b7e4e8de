from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceNotFoundError, ToolError

mcp = MCPServer("stockroom")
stock = {"bolt": 10}


def reset() -> None:
    stock["bolt"] = 10


@mcp.tool()
def take(part: str, quantity: int) -> str:
    """Take parts from the stockroom."""
    if part not in stock:
        raise ToolError(f"There is no part called {part}.")
    if quantity < 1:
        raise ToolError(f"Take at least one {part}.")
    if quantity > stock[part]:
        raise ToolError(f"Not enough of {part}: there are {stock[part]}.")
    return f"Took {quantity} of {part}."


@mcp.resource("stock://{part}")
def level(part: str) -> str:
    if part not in stock:
        raise ResourceNotFoundError(f"There is no part called {part}.")
    return str(stock[part])
