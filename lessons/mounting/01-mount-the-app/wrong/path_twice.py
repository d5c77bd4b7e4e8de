# fails: endpoint
# en: The inner app adds its own `/mcp`, so this endpoint is `/api/mcp/mcp`. Mount it at `/api`.
# es: La aplicación interior añade su propio `/mcp`, así que este endpoint es `/api/mcp/mcp`. Móntala en `/api`.
from contextlib import asynccontextmanager

import shop
import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount, Route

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


routes = [
    Route("/api/books", shop.list_books),
    Route("/api/deliveries", shop.receive_delivery, methods=["POST"]),
    Mount("/api/mcp", mcp_app),
    Mount("/", shop.pages),
]
app = Starlette(routes=routes, lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
