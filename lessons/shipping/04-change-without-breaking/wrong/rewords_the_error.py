# fails: unknown
# en: `track` passes on the error of `track_parcel`, so new words there change the old tool too. A script may be
#     looking for the old ones.
# es: `track` deja pasar el error de `track_parcel`, así que un texto nuevo allí cambia también la herramienta
#     antigua. Puede haber un programa que busque el texto anterior.
import math
from typing import Literal

import depot
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("parcels", version="1.1.0")


class Tracking(BaseModel):
    status: Literal["in_transit", "delivered"]
    days_left: int


class Parcel(BaseModel):
    status: Literal["in_transit", "held", "delivered"]
    hours_left: int


@mcp.tool()
def track_parcel(code: str) -> Parcel:
    """Say where the parcel with this code is, such as PK-1, and how many hours it has left."""
    if code not in depot.parcels:
        raise ToolError(f"Unknown code: {code}.")
    return Parcel(**depot.parcels[code])


@mcp.tool()
def track(code: str) -> Tracking:
    """Deprecated: use track_parcel. Say where the parcel with this code is."""
    parcel = track_parcel(code)
    status = "in_transit" if parcel.status == "held" else parcel.status
    return Tracking(status=status, days_left=math.ceil(parcel.hours_left / 24))
