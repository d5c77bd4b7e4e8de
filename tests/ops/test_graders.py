"""Web nodes that send their jobs through Redis to `academy grader` processes."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import psycopg
import pytest
import requests
from django.conf import settings
from django.core.management import CommandError, call_command

from academy.sandbox.errors import JobStoppedError, SandboxUnavailableError
from academy.sandbox.jobs import Invoke, Job, Plan, Seed
from academy.sandbox.limits import DEFAULT_LIMITS
from academy.sandbox.remote.broker import JOB, Broker
from academy.sandbox.remote.pool import RemotePool
from academy.sandbox.runtime import ensure_runtime
from scripts.lib.nodes import ROOT, Node, serving, site_environment
from scripts.lib.services import redis_service
from scripts.lib.visitors import Visitor
from tests.site.support import LESSONS, exercise_file, has_ended, sandboxes_paused, wait_until

SUM = Job("print(6 * 7)", (Plan("sum"),), "script")


@pytest.fixture
def redis():
    with redis_service() as service:
        yield service


@pytest.fixture
def runtime():
    return ensure_runtime(settings.CACHE_DIR)


@pytest.fixture
def remote(redis, runtime):
    with RemotePool(redis.url, runtime, 2, 8) as pool:
        yield pool


@contextmanager
def grading(url, folder):
    """A grader with one sandbox. It is given nothing but the queue's address, and a data folder that cannot exist."""
    folder.mkdir()
    log = folder / "log"
    env = site_environment(log / "data", ACADEMY_GRADER_URL=url, ACADEMY_SANDBOXES="1", ACADEMY_SANDBOX_FORK="0")
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, ROOT / "manage.py", "grader"], env=env, stdout=output, stderr=output
        )
    try:
        wait_until(lambda: "Grading" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield Node("", process, log)
    finally:
        process.terminate()
        process.wait()


def printed(transcripts):
    return [event.text for transcript in transcripts for event in transcript.events if event.kind == "output"]


def test_a_job_reaches_a_grader_unchanged():
    steps = (Invoke("f", (1, 2.5, "ñ\ud800", None), {"a": {"b": [True]}}), Seed({"crew.balances": {}}))
    job = Job("# \ud800", (Plan("a", steps, entropy=2**63 + 1),), "client", {"crew.py": ""})

    assert JOB.validate_python(job.as_json()) == job


def test_a_grader_says_which_setting_it_lacks():
    with pytest.raises(CommandError, match="ACADEMY_GRADER_URL"):
        call_command("grader")


@pytest.mark.cluster
def test_nothing_from_redis_is_unpickled(redis, runtime):
    huey = Broker(redis.url, runtime).huey
    huey.storage.put_data("result", pickle.dumps({"any": "object"}))

    with pytest.raises(ValueError, match="utf-8"):
        huey.get("result")


@pytest.mark.cluster
def test_jobs_fail_at_once_without_a_grader_or_redis_and_work_when_they_are_back(remote, redis, tmp_path):
    with pytest.raises(SandboxUnavailableError, match="No `academy grader`"):
        remote.run(SUM)
    assert not remote.healthy()

    with grading(redis.url, tmp_path / "grader"):
        assert printed(remote.run(SUM)) == ["42\n"]
        wait_until(lambda: remote.size == 1)

        with redis.stopped():
            with pytest.raises(SandboxUnavailableError):
                remote.run(SUM)
            wait_until(lambda: not remote.healthy())

        wait_until(remote.healthy)
        assert printed(remote.run(SUM)) == ["42\n"]


@pytest.mark.cluster
def test_a_job_that_the_web_node_stops_is_ended_on_the_grader(remote, redis, tmp_path):
    endless = Job("while True: pass", (Plan("endless"),), "script")
    with grading(redis.url, tmp_path / "grader") as grader:
        [sandbox] = grader.sandboxes()
        began, spent = sum(sandbox.cpu_times()[:2]), []

        with pytest.raises(JobStoppedError):
            remote.executor.execute(endless, lambda usage: usage.job_seconds < 0.3)

        while not has_ended(sandbox):
            with suppress(psutil.NoSuchProcess):
                spent.append(sum(sandbox.cpu_times()[:2]) - began)
        assert max(spent, default=0) < DEFAULT_LIMITS.plan_cpu_seconds / 2


@pytest.mark.cluster
def test_each_check_gets_one_right_verdict_when_a_grader_is_killed(database_url, redis, runtime, tmp_path):
    shared = {"DATABASE_URL": database_url, "ACADEMY_GRADER_URL": redis.url, "ACADEMY_LESSONS_DIR": str(LESSONS)}
    with ExitStack() as stack:
        doomed, _survivor = (stack.enter_context(grading(redis.url, tmp_path / name)) for name in ("one", "two"))
        nodes = [
            stack.enter_context(serving(site_environment(tmp_path / name, **shared), tmp_path / f"{name}.log"))
            for name in ("first", "second")
        ]
        checks = [(Visitor(node.url), name) for node in nodes for name in ("solution", "starter") * 2]

        with ThreadPoolExecutor(len(checks)) as threads:
            with sandboxes_paused(doomed):
                verdicts = [threads.submit(who.check, "divide", exercise_file("divide", name)) for who, name in checks]
                # Only the job that the paused sandbox holds is left.
                wait_until(lambda: sum(verdict.done() for verdict in verdicts) == len(checks) - 1)
                doomed.process.kill()
            assert [verdict.result() for verdict in verdicts] == ["passed", "failed"] * 4

        assert "The job's grader has gone" in "".join(node.log.read_text() for node in nodes)
        assert not any(node.sandboxes() for node in nodes)
        assert [requests.get(f"{node.url}/healthz", timeout=30).json()["sandbox"] for node in nodes] == ["ok", "ok"]

    with psycopg.connect(database_url) as database:
        attempts = database.execute("SELECT count(*), bool_or(passed) FROM progress_attempt GROUP BY user_id")
        assert sorted(attempts.fetchall()) == [(1, False)] * 4 + [(1, True)] * 4
