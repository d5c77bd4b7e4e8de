# fails: unknown
# en: The method `tools/call` was found. A tool's name is a parameter, so the code is -32602.
# es: El método `tools/call` sí se encontró. El nombre de una herramienta es un parámetro, así que el código es
#     -32602.
import json
import logging

import reports
from jsonschema import Draft202012Validator
from mcp import MCPError
from mcp.server import Server
from mcp.types import INTERNAL_ERROR, INVALID_PARAMS, CallToolResult, ListToolsResult, TextContent, Tool

logger = logging.getLogger("museum")


def tool_error(text):
    return CallToolResult(content=[TextContent(text=text)], is_error=True)


async def list_tools(ctx, params):
    tools = [
        Tool(name=name, description=report["description"], input_schema=report["schema"])
        for name, report in reports.table.items()
    ]
    return ListToolsResult(tools=tools)


async def call_tool(ctx, params):
    if params.name not in reports.table:
        raise MCPError(-32601, f"Unknown tool: {params.name}", data={"tools": list(reports.table)})
    arguments = params.arguments or {}
    validator = Draft202012Validator(reports.table[params.name]["schema"])
    problems = [f"{error.json_path}: {error.message}" for error in validator.iter_errors(arguments)]
    if problems:
        return tool_error("\n".join(problems))
    try:
        figures = reports.run(params.name, arguments)
    except reports.NoDataError as error:
        return tool_error(str(error))
    except Exception:
        logger.exception("Report %s failed", params.name)
        raise MCPError(INTERNAL_ERROR, f"The report {params.name} could not be run.") from None
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
