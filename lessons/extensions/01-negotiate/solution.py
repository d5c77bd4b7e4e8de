import tariff
from mcp.server import MCPServer
from mcp.server.extension import Extension
from mcp.server.mcpserver import Context


class Prices(Extension):
    identifier = "com.example/prices"

    def settings(self):
        return {"currencies": list(tariff.cents_per_page)}


mcp = MCPServer("print-shop", extensions=[Prices()])


@mcp.tool()
def quote(pages: int, ctx: Context) -> dict[str, int | str]:
    """Give the price of printing some pages, in cents."""
    declared = ctx.client_capabilities.extensions or {}
    currency = declared.get(Prices.identifier, {}).get("currency")
    if currency not in list(tariff.cents_per_page):
        currency = "EUR"
    return {"cents": pages * tariff.cents_per_page[currency], "currency": currency}
