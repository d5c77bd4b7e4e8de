import tariff
from mcp.server import MCPServer
from mcp.server.extension import Extension
from mcp.server.mcpserver import Context

mcp = MCPServer("print-shop")


@mcp.tool()
def quote(pages: int) -> dict[str, int | str]:
    """Give the price of printing some pages, in cents."""
    currency = "EUR"
    return {"cents": pages * tariff.cents_per_page[currency], "currency": currency}
