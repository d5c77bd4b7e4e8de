import contextlib
import time

import psutil

from scripts.lib.nodes import ROOT

LESSONS = ROOT / "tests" / "fixtures" / "lessons"


def exercise_file(lesson_id, name):
    return next(LESSONS.glob(f"*/*-{lesson_id}/{name}.py")).read_text()


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)


@contextlib.contextmanager
def sandboxes_paused(node):
    """Holds a new node's Checks in mid-air, however fast or slow the machine is."""
    sandboxes = node.sandboxes()
    assert sandboxes
    for sandbox in sandboxes:
        sandbox.suspend()
    try:
        yield
    finally:
        for sandbox in sandboxes:
            with contextlib.suppress(psutil.NoSuchProcess):
                sandbox.resume()


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
