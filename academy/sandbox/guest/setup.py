"""Prepares the interpreter. Everything done here is paid for once, when the snapshot is made."""

import asyncio
import gc
import importlib
import json
import logging
import sys

from . import bundles, faults, host, missing, standins, undo, workspace
from .loop import VirtualLoop

# Modules that exercises often import. Any other is compiled again in every job.
_PRELOADED = (
    *("mcp", "mcp.server", "mcp.types", "mcp.server.mcpserver.exceptions", "mcp.server.lowlevel"),
    *("csv", "dataclasses", "decimal", "difflib", "secrets", "statistics", "textwrap", "uuid", "zoneinfo"),
)
# Enough for a whole Check. What little garbage it leaves goes with its process.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def prepare() -> None:
    bundles.install()
    workspace.install()
    undo.install()
    standins.install()
    _use_virtual_loop()
    for name in _PRELOADED:
        importlib.import_module(name)

    # These import the SDK, which needs the stand-ins.
    from . import issuer, launching, model, nesting, network, serving, threads

    nesting.install()
    threads.install()
    serving.install()
    network.install()
    launching.install()
    sys.modules.update(academy_issuer=issuer, academy_model=model)
    missing.install()
    logging.Formatter.formatException = faults.format_for_log  # type: ignore[method-assign,assignment]
    _rehearse()
    bundles.forget_bytecode()
    gc.collect()
    gc.freeze()  # Or the first full collection in every process would walk the whole SDK.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)


def _use_virtual_loop() -> None:
    # Pyodide pretends that a loop of its own is always running, which would make `mcp.run()` refuse to start.
    asyncio._set_running_loop(None)
    asyncio.run = asyncio.runners.run
    asyncio.sleep = asyncio.tasks.sleep
    asyncio.events.new_event_loop = asyncio.new_event_loop = VirtualLoop


def _rehearse() -> None:
    """The SDK imports modules and builds validators on first use."""
    from . import main, rehearsals

    failures = []

    def record(kind: str, text: str, line: int | None, fatal: bool) -> bool:
        if fatal:
            failures.append(text)
        return True

    host.connect(record)
    for job in rehearsals.JOBS["snapshot"]:
        main.accept(json.dumps(job))
        for index in range(len(job["plans"])):
            main.run_plan(index)
    host.connect()
    if failures:
        raise RuntimeError(f"The rehearsal failed: {failures}")
