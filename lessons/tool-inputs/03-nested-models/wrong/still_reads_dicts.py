# fails: full-van
# en: The schema is right, but the body still treats each parcel as a dict, and crashes. Write `parcel.label`.
# es: El esquema está bien, pero el cuerpo sigue tratando cada paquete como un diccionario y falla. Escribe
#     `parcel.label`.
from typing import Annotated

import courier
from mcp.server import MCPServer
from pydantic import BaseModel, ConfigDict, Field

mcp = MCPServer("courier")


class Parcel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    label: str
    kilos: Annotated[float, Field(gt=0, le=30)]
    fragile: bool = False


@mcp.tool()
def book_pickup(
    parcels: Annotated[list[Parcel], Field(min_length=1, max_length=5)],
) -> str:
    """Book a van to collect some parcels."""
    for parcel in parcels:
        courier.book(parcel["label"], parcel["kilos"], parcel.get("fragile", False))
    return f"Parcels booked: {len(parcels)}."
