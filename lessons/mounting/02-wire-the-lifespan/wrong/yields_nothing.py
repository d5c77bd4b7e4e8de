# fails: both-work
# en: The route reads `request.state.db`, which comes from the dictionary that the lifespan yields.
# es: La ruta lee `request.state.db`, que sale del diccionario que entrega el ciclo de vida con `yield`.
from contextlib import asynccontextmanager

import database
import uvicorn
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route


@asynccontextmanager
async def search_index(server):
    index = database.connection.build_index()
    try:
        yield index
    finally:
        database.connection.save_index()


mcp = MCPServer("bookshop", lifespan=search_index)


@mcp.tool()
def search(word: str, ctx: Context) -> list[str]:
    """Find the books whose titles contain a word."""
    return [title for title in ctx.request_context.lifespan_context if word.lower() in title.lower()]


mcp_app = mcp.streamable_http_app()


async def count(request):
    return JSONResponse({"books": len(request.state.db.titles())})


@asynccontextmanager
async def lifespan(app):
    async with database.connect(), mcp.session_manager.run():
        yield


routes = [Route("/api/count", count), Mount("/api", mcp_app)]
app = Starlette(routes=routes, lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
