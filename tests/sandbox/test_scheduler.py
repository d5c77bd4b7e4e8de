"""Jobs wait, run and are turned away on their own threads, with a stand-in for the executor."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from academy.sandbox.errors import JobStoppedError, SandboxBusyError, SandboxUnavailableError
from academy.sandbox.jobs import Job, Plan
from academy.sandbox.limits import Usage
from academy.sandbox.scheduler import Scheduler
from academy.sandbox.senders import Sender, sending_as
from tests.sandbox.helpers import wait_for


class StandIn:
    """A job named "quick" ends at once. Others end when the test says so, and a "loop" is long meanwhile."""

    def __init__(self):
        self.may_finish = threading.Event()
        self.began, self.stopped, self.closed = [], [], False

    def execute(self, job, supervisor):
        self.began.append(job.source)
        while job.source != "quick" and not self.may_finish.wait(0.005):
            if not supervisor(Usage(1, 1) if job.source.startswith("loop") else Usage()):
                self.stopped.append(job.source)
                raise JobStoppedError
        return job.source

    def healthy(self):
        return True

    def close(self):
        self.closed = True


@pytest.fixture
def executor():
    return StandIn()


@pytest.fixture
def send(executor):
    """Sends a job from another thread, and gives its future once it is waiting, has begun or was refused."""

    def run(scheduler, name, sender):
        with sending_as(lambda: sender):
            return scheduler.run(Job(name, (Plan("only"),)), ticket=name)

    def send(scheduler, name, sender=None):
        future = threads.submit(run, scheduler, name, sender)
        wait_for(lambda: future.done() or name in executor.began or scheduler.place_in_queue(name))
        return future

    with ThreadPoolExecutor(8) as threads:
        yield send
        executor.may_finish.set()


@pytest.fixture
def full(executor, send):
    """A scheduler with one job running and two waiting, and the futures of the three."""
    scheduler = Scheduler(executor, size=1, queue_length=2)
    return scheduler, [send(scheduler, name) for name in ("first", "second", "third")]


def test_jobs_know_their_place_and_run_in_order(full, executor):
    scheduler, futures = full
    assert [scheduler.place_in_queue(name) for name in ("first", "second", "third", "other")] == [None, 1, 2, None]
    assert executor.began == ["first"]
    executor.may_finish.set()
    assert [future.result() for future in futures] == executor.began == ["first", "second", "third"]


def test_a_full_queue_refuses_at_once(full, send):
    assert isinstance(send(full[0], "fourth").exception(0), SandboxBusyError)


def test_closing_finishes_accepted_jobs_and_refuses_new_ones(full, executor, send):
    scheduler, futures = full
    (closing := threading.Thread(target=scheduler.close)).start()
    wait_for(lambda: not scheduler.healthy())
    with pytest.raises(SandboxUnavailableError, match="closed"):
        send(scheduler, "late").result()
    assert not executor.closed
    executor.may_finish.set()
    closing.join()
    assert [future.result() for future in futures] == ["first", "second", "third"]
    assert executor.closed


def test_a_learner_has_one_job_running_and_one_waiting(executor, send):
    scheduler = Scheduler(executor, size=4, queue_length=4)
    *accepted, third = [send(scheduler, name, Sender("ana")) for name in ("first", "second", "third")]
    assert (executor.began, scheduler.place_in_queue("second")) == (["first"], 1)
    assert isinstance(third.exception(0), SandboxBusyError)
    executor.may_finish.set()
    assert [future.result() for future in accepted] == ["first", "second"]


def test_a_job_that_is_pushed_out_of_the_queue_is_told_so(executor, send):
    scheduler = Scheduler(executor, size=1, queue_length=1)
    send(scheduler, "loop", Sender("heavy"))
    wait_for(lambda: scheduler._queue.running[0].is_long)
    pushed_out = send(scheduler, "loop again", Sender("heavy"))
    send(scheduler, "other", Sender("light"))
    assert isinstance(pushed_out.exception(30), SandboxBusyError)
    assert scheduler.place_in_queue("other") == 1


def test_a_job_whose_sender_has_gone_is_dropped_unless_it_is_nearly_done(executor, send):
    scheduler, gone = Scheduler(executor, size=2, queue_length=2), threading.Event()
    names = ("short", "loop", "waiting")
    short, loop, waiting = (send(scheduler, name, Sender(name, name, gone.is_set)) for name in names)
    gone.set()
    assert isinstance(loop.exception(30), SandboxBusyError)
    assert isinstance(waiting.exception(30), SandboxBusyError)
    executor.may_finish.set()
    assert (short.result(), executor.began) == ("short", ["short", "loop"])


def test_a_long_job_gives_way_to_a_quick_one_and_starts_again_later(executor, send):
    scheduler = Scheduler(executor, size=2, queue_length=2)
    loops = [send(scheduler, name, Sender(name, address=name)) for name in ("loop 1", "loop 2")]
    assert send(scheduler, "quick", Sender("ana")).result(30) == "quick"
    executor.may_finish.set()
    assert [future.result() for future in loops] == ["loop 1", "loop 2"]
    (stopped,) = executor.stopped
    assert executor.began[2:] == ["quick", stopped]
