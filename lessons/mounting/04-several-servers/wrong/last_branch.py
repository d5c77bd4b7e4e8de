# fails: every-branch
# en: A tool defined in a loop sees the loop's last value. Build each server in a function of its own.
# es: Una herramienta definida en un bucle ve el último valor del bucle. Construye cada servidor con una función.
from contextlib import AsyncExitStack, asynccontextmanager

import branches
import shop
import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.routing import Mount

servers = []
for branch in branches.stock:
    server = MCPServer(branch)

    @server.tool()
    def copies(title: str) -> int:
        """Count this branch's copies of the book with this exact title."""
        return branches.stock[branch].get(title, 0)

    servers.append(server)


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
