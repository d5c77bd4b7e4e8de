# fails: types
# en: A bare `list` says nothing about its items, and lets anything in. Write `list[str]`.
# es: Un `list` a secas no dice nada de sus elementos y deja entrar cualquier cosa. Escribe `list[str]`.
from typing import Annotated

import printer
from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("print-shop")


@mcp.tool()
def print_labels(
    names: list,
    copies: int,
    width: Annotated[float, Field(description="Label width in millimetres.")],
    waterproof: bool,
) -> str:
    """Print labels, with the same number of copies for each name."""
    printer.submit(names, copies, width, waterproof)
    return f"Printing {len(names) * copies} labels."
