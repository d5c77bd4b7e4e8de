from typing import Annotated

import printer
from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("print-shop")


@mcp.tool()
def print_labels(
    names: list[str],
    copies: int,
    width: Annotated[float, Field(description="Label width in millimetres.")],
    waterproof: bool,
) -> str:
    """Print labels, with the same number of copies for each name."""
    printer.submit(names, copies, width, waterproof)
    return f"Printing {len(names) * copies} labels."
