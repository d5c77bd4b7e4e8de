import math
from typing import Literal

import depot
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

mcp = MCPServer("parcels", version="1.0.0")


class Tracking(BaseModel):
    status: Literal["in_transit", "delivered"]
    days_left: int


@mcp.tool()
def track(code: str) -> Tracking:
    """Say where the parcel with this code is, such as PK-1."""
    if code not in depot.parcels:
        raise ToolError(f"There is no parcel {code}.")
    parcel = depot.parcels[code]
    return Tracking(status=parcel["status"], days_left=math.ceil(parcel["hours_left"] / 24))
