# fails: both-work
# en: A mounted app's lifespan does not run by itself. Enter `mcp.session_manager.run()` in the site's.
# es: El ciclo de vida de una aplicación montada no se ejecuta solo. Entra en `mcp.session_manager.run()` en el del sitio.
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
    async with database.connect() as db:
        yield {"db": db}


routes = [Route("/api/count", count), Mount("/api", mcp_app)]
app = Starlette(routes=routes, lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
