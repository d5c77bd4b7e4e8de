from contextlib import asynccontextmanager

import shop
import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount, Route

mcp = MCPServer("bookshop")

# Add the tool here.

mcp_app = mcp.streamable_http_app()


@asynccontextmanager
async def lifespan(app):
    async with mcp.session_manager.run():
        yield


routes = [
    Route("/api/books", shop.list_books),
    Route("/api/deliveries", shop.receive_delivery, methods=["POST"]),
    Mount("/", shop.pages),
]
app = Starlette(routes=routes, lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
