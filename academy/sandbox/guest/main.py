"""What the engine calls."""

import importlib
import json
import sys
from typing import Any

from . import bytecode, faults, host, invoking, rehearsals, serving, values, workspace

connect = host.connect

_FILE_NAMES = {"server": "server.py", "client": "client.py", "tests": "test_server.py", "script": "script.py"}

_baseline = workspace.Baseline()
_job: dict[str, Any] = {}


def rehearsal(purpose: str) -> str:
    return json.dumps(rehearsals.JOBS[purpose])


def load_pytest() -> None:
    bytecode.load()
    sys.path_importer_cache.pop("/lib/pytest.zip", None)  # An earlier import found nothing there.
    importlib.import_module(f"{__package__}.testing")


def accept(job: str) -> None:
    global _job
    _job = json.loads(job)


def run_plan(index: int) -> str:
    """Returns the plan's ending."""
    plan, file_name = _job["plans"][index], _FILE_NAMES[_job["role"]]
    host.begin_plan(faults.current_line)
    faults.begin_plan(f"{faults.APP}/{file_name}")
    _baseline.restore()
    workspace.set_entropy(plan.get("entropy"))
    ending = "finished"
    try:
        workspace.lay_out({**_job["support"], **plan["files"], file_name: _job["source"]})
        values.seed(plan["seed"])
        ending = _play(_job["role"], file_name, plan["steps"])
    except BaseException as error:
        faults.report(error, fatal=True)
    host.flush()
    if host.stopped:
        return "output"
    return "memory" if faults.out_of_memory else ending


def _play(role: str, file_name: str, steps: list[dict[str, Any]]) -> str:
    if role == "server":
        return serving.run(file_name, steps)
    if role == "tests":
        return str(sys.modules[f"{__package__}.testing"].run(file_name))
    return invoking.run(file_name, steps, as_main=role == "script" and not steps)
