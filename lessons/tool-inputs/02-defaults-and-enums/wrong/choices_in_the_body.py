# fails: schema
# en: The body refuses a bad size, but the schema still says that any string will do. Put the choices in the hint
#     with `Literal`.
# es: El cuerpo rechaza un tamaño incorrecto, pero el esquema sigue admitiendo cualquier cadena. Pon las opciones en
#     la anotación con `Literal`.
import cafe
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("cafe")


@mcp.tool()
def order_coffee(
    customer: str,
    size: str = "medium",
    sugars: int | None = None,
) -> str:
    """Order a coffee for a customer. Leave out sugars for their usual."""
    if size not in ("small", "medium", "large"):
        raise ToolError("Choose small, medium or large.")
    if sugars is None:
        sugars = cafe.usual_sugars(customer)
    cafe.prepare(customer, size, sugars)
    return f"One {size} coffee for {customer}. Sugars: {sugars}."
