"""The baseline: the lab's solution started on CPython over stdio, and sent the lab's four calls.

python -m benchmarks.baseline
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import django
import psutil

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "academy.site.settings")
django.setup()

from django.conf import settings  # noqa: E402

from academy.content.library import current_library  # noqa: E402
from academy.grading.exercise import Exercise, load_exercise  # noqa: E402
from academy.grading.service import check  # noqa: E402
from academy.grading.wire import request_line  # noqa: E402
from academy.sandbox.pool import Pool  # noqa: E402
from academy.sandbox.runtime import ensure_runtime  # noqa: E402
from scripts.lib.nodes import Node  # noqa: E402

LAB = "transfer-credits"
_TRANSFERS = (("Bru", 50), ("nobody", 50), ("Bru", -10), ("Bru", 999))


@dataclass(frozen=True)
class Lab:
    exercise: Exercise

    @classmethod
    def load(cls, lesson_id: str = LAB) -> "Lab":
        lesson = current_library().lesson(lesson_id)
        if lesson is None or lesson.exercise is None:
            sys.exit(f"The lesson {lesson_id} was not found in {settings.LESSONS_DIR}.")
        return cls(load_exercise(lesson.exercise))

    def check(self, pool: Pool, *, right: bool = True) -> None:
        """Check the solution, or else the starter, and insist on the verdict that it deserves."""
        files = self.exercise.files
        verdict = check(self.exercise, files.solution if right else files.starter, pool=pool)
        if verdict.status != ("passed" if right else "failed"):
            raise AssertionError(f"A wrong verdict: {verdict}")

    @contextmanager
    def baseline(self) -> Iterator[Callable[[], None]]:
        """Yield a function that makes one native run, with its bytecode already cached."""
        files = self.exercise.files
        with tempfile.TemporaryDirectory() as folder:
            for name, text in {**files.support, "server.py": f"{files.solution}\nmcp.run()\n"}.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            _run_natively(folder)
            yield lambda: _run_natively(folder)


def exercises() -> list[Exercise]:
    return [load_exercise(lesson.exercise) for lesson in current_library().lessons if lesson.exercise]


def solution_of(lesson_id: str) -> str:
    return Lab.load(lesson_id).exercise.files.solution


@contextmanager
def warm_pool() -> Iterator[Pool]:
    with Pool(
        ensure_runtime(settings.CACHE_DIR, print), settings.SANDBOX_POOL_SIZE, fork=settings.SANDBOX_FORK
    ) as pool:
        if not pool.executor.wait_until_forking() and not pool.wait_until_warm():
            sys.exit("The sandbox did not start.")
        yield pool


def cpu_seconds_of(node: Node) -> float:
    """What a server and all its processes have used, those that have ended included."""
    seconds = 0.0
    for process in (psutil.Process(node.process.pid), *node.family()):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def wait_until_idle(node: Node) -> None:
    """Wait out what a server does in the background, such as warming a template or replacing a sandbox."""
    while True:
        before = cpu_seconds_of(node)
        time.sleep(0.5)
        if abs(cpu_seconds_of(node) - before) < 0.025:
            return


def seconds_of(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _run_natively(folder: str) -> None:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "server.py"], cwd=folder, env=environment, **pipes) as server:
        for number, (recipient, amount) in enumerate(_TRANSFERS):
            arguments = {"from_alias": "Em", "to_alias": recipient, "amount": amount}
            line = request_line("tools/call", {"name": "transfer_credits", "arguments": arguments}, id=number)
            server.stdin.write(f"{line}\n".encode())
            server.stdin.flush()
            if "result" not in json.loads(server.stdout.readline()):
                raise AssertionError("The native server refused a call.")
        # As a sandbox is, so that neither is charged for shutting down.
        server.kill()


if __name__ == "__main__":
    with Lab.load().baseline() as run:
        print(f"Baseline: {1000 * statistics.median(seconds_of(run) for _ in range(9)):.0f} ms (median of 9)")
