# fails: unknown-key
# en: The unknown key was dropped, and `fragile` fell back to false. Add `model_config = ConfigDict(extra="forbid")`
#     to the class.
# es: La clave desconocida se descartó y `fragile` quedó en falso. Añade `model_config = ConfigDict(extra="forbid")`
#     a la clase.
from typing import Annotated

import courier
from mcp.server import MCPServer
from pydantic import BaseModel, ConfigDict, Field

mcp = MCPServer("courier")


class Parcel(BaseModel):
    label: str
    kilos: Annotated[float, Field(gt=0, le=30)]
    fragile: bool = False


@mcp.tool()
def book_pickup(
    parcels: Annotated[list[Parcel], Field(min_length=1, max_length=5)],
) -> str:
    """Book a van to collect some parcels."""
    for parcel in parcels:
        courier.book(parcel.label, parcel.kilos, parcel.fragile)
    return f"Parcels booked: {len(parcels)}."
