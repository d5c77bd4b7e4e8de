# fails: width-described
# en: Pydantic ignores a plain string inside `Annotated`. Wrap it in `Field(description=...)`.
# es: Pydantic ignora una cadena suelta dentro de `Annotated`. Ponla en `Field(description=...)`.
from typing import Annotated

import printer
from mcp.server import MCPServer
from pydantic import Field

mcp = MCPServer("print-shop")


@mcp.tool()
def print_labels(
    names: list[str],
    copies: int,
    width: Annotated[float, "Label width in millimetres."],
    waterproof: bool,
) -> str:
    """Print labels, with the same number of copies for each name."""
    printer.submit(names, copies, width, waterproof)
    return f"Printing {len(names) * copies} labels."
