"""Stands in for the SDK's `stdio_client`. A command that names a support module is served by it, in memory."""

import importlib
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import PurePosixPath
from typing import Any

import mcp.client.client
import mcp.client.stdio
from mcp import StdioServerParameters
from mcp.client._memory import InMemoryTransport

from . import finding, host, missing, workspace


def install() -> None:
    for module in (mcp, mcp.client.client, mcp.client.stdio):
        vars(module)["stdio_client"] = _launch


@asynccontextmanager
async def _launch(server: StdioServerParameters, errlog: object = None) -> AsyncIterator[Any]:
    launch = server.model_dump(mode="json", include={"command", "args", "env", "cwd"})
    host.emit("launch", json.dumps(launch, ensure_ascii=False))
    # `python /any/folder/shop.py` and `python -m shop` both name shop.py.
    names = (PurePosixPath(word).name.removesuffix(".py") for word in (server.command, *server.args))
    modules = (importlib.import_module(name) for name in names if workspace.has_file(f"{name}.py"))
    found = next(filter(None, map(finding.server_in, modules)), None) or missing.refusal("process")()
    async with InMemoryTransport(found) as streams:
        yield streams
