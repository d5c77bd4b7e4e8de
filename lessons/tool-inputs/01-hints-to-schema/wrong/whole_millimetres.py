# fails: types
# en: `int` publishes `integer`, so a width of 62.5 is refused. Use `float`, which takes whole numbers too.
# es: `int` publica `integer`, así que un ancho de 62.5 se rechaza. Usa `float`, que también admite enteros.
from typing import Annotated

import printer
from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("print-shop")


@mcp.tool()
def print_labels(
    names: list[str],
    copies: int,
    width: Annotated[int, Field(description="Label width in millimetres.")],
    waterproof: bool,
) -> str:
    """Print labels, with the same number of copies for each name."""
    printer.submit(names, copies, width, waterproof)
    return f"Printing {len(names) * copies} labels."
