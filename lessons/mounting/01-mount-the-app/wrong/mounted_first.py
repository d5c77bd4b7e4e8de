# fails: site
# en: A mount takes every path under its prefix, so it hides the routes below it. Put it after them.
# es: Un montaje se queda con todas las rutas bajo su prefijo, así que oculta las que vienen después. Ponlo detrás de ellas.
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
    Mount("/api", mcp_app),
    Route("/api/books", shop.list_books),
    Route("/api/deliveries", shop.receive_delivery, methods=["POST"]),
    Mount("/", shop.pages),
]
app = Starlette(routes=routes, lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
