# fails: others
# en: A request may have no `params` at all, and `None` has no `get`. Write `(ctx.params or {})`.
# es: Una solicitud puede no llevar `params`, y `None` no tiene `get`. Escribe `(ctx.params or {})`.
import reports
import switches
from mcp import MCPError
from mcp.server import MCPServer
from mcp.types import INVALID_PARAMS

mcp = MCPServer("museum")


@mcp.tool()
def visitors(month: int) -> dict[str, int]:
    """Count the visitors of one month."""
    return reports.run("visitors", {"month": month})


@mcp.tool()
def loans() -> dict[str, int]:
    """Count the works that are on loan."""
    return reports.run("loans", {})


@mcp.prompt(name="loans")
def loans_letter() -> str:
    return "Draft a letter that asks another museum for a loan."


async def apply_switches(ctx, call_next):
    name = ctx.params.get("name")
    if ctx.method == "tools/call" and name in switches.off:
        raise MCPError(INVALID_PARAMS, f"The tool {name} is switched off.")
    result = await call_next(ctx)
    if ctx.method == "tools/list":
        result["tools"] = [tool for tool in result["tools"] if tool["name"] not in switches.off]
    return result


mcp.middleware.append(apply_switches)
