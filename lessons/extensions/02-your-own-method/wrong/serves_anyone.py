# fails: undeclared
# en: The SDK does not check the declaration by itself. Call `require_client_extension`.
# es: El SDK no comprueba la declaración por sí solo. Llama a `require_client_extension`.
import press
from mcp.server import MCPServer
from mcp.server.extension import Extension, MethodBinding
from mcp.server.mcpserver import require_client_extension
from mcp.types import RequestParams
from pydantic import Field


class EstimateParams(RequestParams):
    page_count: int = Field(ge=1, le=500)
    in_colour: bool = False


async def estimate(ctx, params):
    return {"waitSeconds": press.seconds_for(params.page_count, params.in_colour)}


class Estimates(Extension):
    identifier = "com.example/estimates"

    def methods(self):
        return [MethodBinding("com.example/estimate", EstimateParams, estimate)]


mcp = MCPServer("print-shop", extensions=[Estimates()])
