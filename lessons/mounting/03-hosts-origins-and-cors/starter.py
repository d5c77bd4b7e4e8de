from contextlib import asynccontextmanager

import shop
import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Mount

mcp = MCPServer("bookshop")


@mcp.tool()
def copies(title: str) -> int:
    """Count the copies in stock of the book with this exact title."""
    return shop.stock.get(title, 0)


mcp_app = mcp.streamable_http_app()


@asynccontextmanager
async def lifespan(app):
    async with mcp.session_manager.run():
        yield


app = Starlette(routes=[Mount("/api", mcp_app), Mount("/", shop.pages)], lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
