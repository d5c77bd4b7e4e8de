from mcp.server import MCPServer

mcp = MCPServer("shopping")
_lines: list[tuple[str, int]] = []


def reset() -> None:
    _lines.clear()


@mcp.tool()
async def count_items() -> int:
    """How full the basket is."""
    return sum(units for _, units in _lines)


@mcp.tool()
async def add_item(name: str, quantity: int = 1) -> int:
    """Add to the basket."""
    _lines.append((name, quantity))
    return sum(units for product, units in _lines if product == name)
