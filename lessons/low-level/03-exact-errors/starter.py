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
    arguments = params.arguments or {}
    validator = Draft202012Validator(reports.table[params.name]["schema"])
    problems = [f"{error.json_path}: {error.message}" for error in validator.iter_errors(arguments)]
    if problems:
        return tool_error("\n".join(problems))
    figures = reports.run(params.name, arguments)
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
