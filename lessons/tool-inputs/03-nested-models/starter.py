from typing import Annotated

import courier
from mcp.server import MCPServer
from pydantic import BaseModel, ConfigDict, Field

mcp = MCPServer("courier")


@mcp.tool()
def book_pickup(parcels: list[dict]) -> str:
    """Book a van to collect some parcels."""
    for parcel in parcels:
        courier.book(parcel["label"], parcel["kilos"], parcel.get("fragile", False))
    return f"Parcels booked: {len(parcels)}."
