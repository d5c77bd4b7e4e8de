# fails: one-parameter
# en: A parameter with a default is still published, so a model could choose another branch. Leave it out.
# es: Un parámetro con valor por defecto también se publica, así que un modelo podría elegir otra sucursal. Quítalo.
from contextlib import AsyncExitStack, asynccontextmanager

import branches
import shop
import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount


def make_server(branch: str) -> MCPServer:
    server = MCPServer(branch)

    @server.tool()
    def copies(title: str, branch: str = branch) -> int:
        """Count this branch's copies of the book with this exact title."""
        return branches.stock[branch].get(title, 0)

    return server


servers = [make_server(branch) for branch in branches.stock]


@asynccontextmanager
async def lifespan(app):
    async with AsyncExitStack() as stack:
        for server in servers:
            await stack.enter_async_context(server.session_manager.run())
        yield


mounts = [Mount(f"/{server.name}", server.streamable_http_app()) for server in servers]
app = Starlette(routes=[*mounts, Mount("/", shop.pages)], lifespan=lifespan)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
