"""What the engine calls."""

import importlib
import json
from typing import Any

from . import bundles, faults, host, rehearsals, values, workspace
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
    plan, role = _job["plans"][index], ROLES[_job["role"]]
    file_name = role.file_name
    host.begin_plan(faults.current_line)
    faults.begin_plan(f"{faults.APP}/{file_name}")
    _baseline.restore()
    workspace.set_entropy(plan.get("entropy"))
    ending = "finished"
    try:
        workspace.lay_out({**_job["support"], **plan["files"], file_name: _job["source"]})
        values.seed(plan["seed"])
        ending = importlib.import_module(f"{__package__}.{role.player}").run(file_name, plan["steps"])
    except BaseException as error:
        faults.report(error, fatal=True)
    host.flush()
    if host.stopped:
        return "output"
    return "memory" if faults.out_of_memory else ending
