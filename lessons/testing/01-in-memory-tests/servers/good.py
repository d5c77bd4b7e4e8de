from mcp.server import MCPServer

mcp = MCPServer("basket")
basket: dict[str, int] = {}


def reset() -> None:
    basket.clear()


@mcp.tool()
def add_item(name: str, quantity: int = 1) -> int:
    """Put units of a product in the basket, and return how many of it there are."""
    basket[name] = basket.get(name, 0) + quantity
    return basket[name]


@mcp.tool()
def count_items() -> int:
    """Count the units of all products."""
    return sum(basket.values())
