# fails: other-pages
# en: The sample allowed the shop's own site, but here only the staff's page is an MCP client. List only the origins
#     that need the tools.
# es: El ejemplo permitía el propio sitio de la librería, pero aquí solo la página del personal es un cliente MCP.
#     Incluye solo los orígenes que necesitan las herramientas.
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


ORIGINS = ["https://books.example.test", "https://staff.example.test"]
security = TransportSecuritySettings(allowed_hosts=["books.example.test", "localhost:*"], allowed_origins=ORIGINS)
mcp_app = mcp.streamable_http_app(transport_security=security)


@asynccontextmanager
async def lifespan(app):
    async with mcp.session_manager.run():
        yield


app = Starlette(routes=[Mount("/api", mcp_app), Mount("/", shop.pages)], lifespan=lifespan)
app.add_middleware(
    CORSMiddleware,
    allow_origins=ORIGINS,
    allow_methods=["POST"],
    allow_headers=["Content-Type", "Authorization", "MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"],
)

if __name__ == "__main__":
    uvicorn.run(app, port=8000)
