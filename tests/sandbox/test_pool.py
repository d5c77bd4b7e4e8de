"""The pool's dealings with processes that start afresh."""

import shutil

import psutil
import pytest

from academy.sandbox.errors import SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import Runtime
from tests.sandbox.helpers import answers, call, run_one, tool

pytestmark = pytest.mark.slow


def test_a_process_that_cannot_start_is_our_fault_until_one_can(runtime, tmp_path):
    with Pool(Runtime(tmp_path, "none"), size=1) as pool:
        with pytest.raises(SandboxUnavailableError, match="could not start"):
            pool.run(Job("", (Plan("only"),)))
        assert not pool.healthy()
        shutil.copytree(
            runtime.directory, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.gz", "code-*")
        )
        assert answers(run_one(pool, tool("return 'ok'"), call())) == ["ok"]
        assert pool.healthy()


def test_a_waiting_process_that_dies_is_replaced_unseen(runtime):
    with Pool(runtime, size=1, fork=False) as pool:
        assert pool.wait_until_warm()
        (sandbox,) = pool.executor._spares
        psutil.Process(sandbox.pid).kill()
        assert answers(run_one(pool, tool("return 'ok'"), call())) == ["ok"]
    assert not psutil.pid_exists(sandbox.pid)
