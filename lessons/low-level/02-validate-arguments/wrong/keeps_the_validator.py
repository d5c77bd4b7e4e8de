# fails: schema-changes
# en: A validator that is kept goes on checking the old schema. Make it from the table on each call.
# es: Un validador guardado sigue comprobando el esquema antiguo. Créalo a partir de la tabla en cada llamada.
import json

import reports
from jsonschema import Draft202012Validator
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, TextContent, Tool

validators = {}


async def list_tools(ctx, params):
    tools = [
        Tool(name=name, description=report["description"], input_schema=report["schema"])
        for name, report in reports.table.items()
    ]
    return ListToolsResult(tools=tools)


async def call_tool(ctx, params):
    arguments = params.arguments or {}
    validator = validators.setdefault(params.name, Draft202012Validator(reports.table[params.name]["schema"]))
    problems = [f"{error.json_path}: {error.message}" for error in validator.iter_errors(arguments)]
    if problems:
        return CallToolResult(content=[TextContent(text="\n".join(problems))], is_error=True)
    figures = reports.run(params.name, arguments)
    return CallToolResult(content=[TextContent(text=json.dumps(figures))], structured_content=figures)


server = Server("museum", on_list_tools=list_tools, on_call_tool=call_tool)
