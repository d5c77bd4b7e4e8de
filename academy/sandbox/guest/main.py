"""What the engine calls."""

import contextvars
import importlib
import json
import os
from collections.abc import Mapping
from typing import Any

from . import bundles, faults, host, network, rehearsals, replies, undo, values, workspace
from .roles import ROLES

connect = host.connect
load_bundle = bundles.load

_baseline = workspace.Baseline()
_job: dict[str, Any] = {}


def rehearsal(purpose: str) -> str:
    return json.dumps(rehearsals.JOBS[purpose])


def missing_bundles(job: str) -> str:
    return json.dumps(bundles.missing_for(json.loads(job)))


def bundle_files() -> str:
    return json.dumps({name: bundles.files_of(name) for name in bundles.BUNDLES})


def accept(job: str) -> None:
    global _job
    _job = json.loads(job)


def run_plan(index: int) -> str:
    """Returns the plan's ending."""
    plan = _job["plans"][index]
    host.begin_plan(faults.current_line, replayed=plan.get("replayed", 0))
    ending = "finished"
    try:
        # In a context of its own, so that no context variable outlives it.
        ending = contextvars.Context().run(_play, plan)
    except BaseException as error:
        faults.report(error, fatal=True)
    network.end_plan()
    undo.end_plan()
    host.flush()
    if host.stopped:
        return "output"
    return "memory" if faults.out_of_memory else ending


def _play(plan: Mapping[str, Any]) -> str:
    role = ROLES[_job["role"]]
    files = {**_job["support"], **plan["files"], role.file_name: _job["source"]}
    faults.begin_plan(f"{faults.APP}/{role.file_name}")
    _baseline.restore()
    os.environ.update(plan.get("environment", {}))
    workspace.set_entropy(plan.get("entropy"))
    workspace.lay_out(files)
    undo.begin_plan(files.values())
    network.begin_plan(files, plan.get("hosts", {}))
    replies.begin_plan(plan.get("kept", {}))
    if bundles.reads_spans(plan):
        importlib.import_module(f"{__package__}.tracing").record_spans()
    values.seed(plan["seed"])
    module, _, function = role.player.partition(".")
    return str(getattr(importlib.import_module(f"{__package__}.{module}"), function)(role.file_name, plan))
