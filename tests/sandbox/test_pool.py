"""The queue's rules, with stand-ins for processes; and the pool's dealings with real ones."""

import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from academy.sandbox.errors import SandboxBusyError, SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.pool import Pool
from academy.sandbox.runtime import Runtime
from tests.sandbox.helpers import answers, call, run_one, tool, wait_for


class Workshop:
    """Makes pools of stand-in sandboxes, whose jobs finish when the test says so."""

    def __init__(self):
        self.may_finish = threading.Event()
        self.ran, self.open, self.most_open, self.broken = [], set(), 0, False

    def pool(self, runtime, **options):
        return type("StandInPool", (Pool,), {"_start": self.start})(runtime, **options)

    def start(self):
        if self.broken:
            raise SandboxUnavailableError("No engine.")
        self.open.add(sandbox := StandIn(self))
        self.most_open = max(self.most_open, len(self.open))
        return sandbox


class StandIn:
    def __init__(self, workshop):
        self.workshop = workshop

    def run(self, job):
        self.workshop.ran.append(job.source)
        assert self.workshop.may_finish.wait(60)
        return job.source

    def close(self):
        self.workshop.open.remove(self)

    def is_alive(self):
        return True

    wait_until_ready = kill = is_alive


def job(name):
    return Job(name, (Plan("only"),))


@pytest.fixture
def workshop():
    return Workshop()


@pytest.fixture
def nowhere(tmp_path):
    return Runtime(tmp_path, "none")


@pytest.fixture
def full_pool(workshop, nowhere):
    """A pool with one job running and two waiting, and the futures of the three."""
    with workshop.pool(nowhere, size=1, queue_length=2) as pool, ThreadPoolExecutor(3) as threads:
        futures = [threads.submit(pool.run, job("first"), ticket="first")]
        wait_for(lambda: workshop.ran)
        for name in ("second", "third"):
            futures.append(threads.submit(pool.run, job(name), ticket=name))
            wait_for(lambda name=name: pool.place_in_queue(name))
        yield pool, futures
        workshop.may_finish.set()


def test_jobs_know_their_place_and_run_in_order(full_pool, workshop):
    pool, futures = full_pool
    assert [pool.place_in_queue(ticket) for ticket in ("first", "second", "third", "other")] == [None, 1, 2, None]
    workshop.may_finish.set()
    assert [future.result() for future in futures] == workshop.ran == ["first", "second", "third"]
    assert workshop.most_open == 1


def test_a_full_queue_refuses_at_once(full_pool):
    pool, _ = full_pool
    with pytest.raises(SandboxBusyError):
        pool.run(job("fourth"))


def test_closing_finishes_accepted_jobs_and_refuses_new_ones(full_pool, workshop):
    pool, futures = full_pool
    (closing := threading.Thread(target=pool.close)).start()
    wait_for(lambda: not pool.healthy())
    with pytest.raises(SandboxUnavailableError, match="closed"):
        pool.run(job("late"))
    workshop.may_finish.set()
    closing.join()
    pool.close()
    assert [future.result() for future in futures] == ["first", "second", "third"]
    assert not workshop.open


def test_the_pool_recovers_once_sandboxes_start_again(workshop, nowhere):
    workshop.broken = True
    workshop.may_finish.set()
    with workshop.pool(nowhere, size=1) as pool:
        with pytest.raises(SandboxUnavailableError, match="No engine"):
            pool.run(job("first"))
        assert not pool.healthy()
        workshop.broken = False
        assert pool.run(job("second")) == "second"
        assert pool.healthy()


def test_a_process_that_cannot_start_is_our_fault(nowhere):
    with Pool(nowhere, size=1) as pool, pytest.raises(SandboxUnavailableError, match="could not start"):
        pool.run(job("anything"))


def test_a_waiting_process_that_dies_is_replaced_unseen(runtime):
    with Pool(runtime, size=1) as pool:
        assert pool.wait_until_warm()
        (sandbox,) = pool._waiting
        psutil.Process(sandbox.pid).kill()
        assert answers(run_one(pool, tool("return 'ok'"), call())) == ["ok"]
    assert not psutil.pid_exists(sandbox.pid)
