# fails: others
# en: A prompt has a `name` too. Refuse only when the method is `tools/call`.
# es: Un prompt también tiene `name`. Rechaza solo cuando el método sea `tools/call`.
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
    name = (ctx.params or {}).get("name")
    if name in switches.off:
        raise MCPError(INVALID_PARAMS, f"The tool {name} is switched off.")
    result = await call_next(ctx)
    if ctx.method == "tools/list":
        result["tools"] = [tool for tool in result["tools"] if tool["name"] not in switches.off]
    return result


mcp.middleware.append(apply_switches)
