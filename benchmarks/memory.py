"""Thousands of mixed jobs on one pool: no hang, no state or random number shared between jobs, and flat memory.

    python -m benchmarks.memory [--jobs N]

Most jobs leave marks, look for those of others, and draw random numbers. One in ten is a Check of a shipped exercise,
right or wrong. A few crash, loop for ever, or fill their memory or their output.
"""

import argparse
import logging
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from logging.handlers import BufferingHandler

import psutil

from academy.sandbox.jobs import Job, Plan
from academy.sandbox.pool import Pool
from benchmarks.baseline import Lab, exercises, warm_pool

_READINGS = 10
_PROBE = """
import json, os, random, secrets, uuid
from pyodide.ffi import to_js
print(hasattr(json, "mark") or os.path.exists("/lib/mark") or hasattr(to_js([]), "mark"))
json.mark = to_js([]).constructor.prototype.mark = open("/lib/mark", "w").write("x")
print(os.urandom(8).hex(), random.random(), secrets.token_hex(), uuid.uuid4())
"""
# The ending that each deserves, and its code.
_MISBEHAVING = {
    "crashed": "import os; os.abort()",
    "time": "while True: pass",
    "memory": "[bytearray(10**7) for _ in range(1000)]",
    "output": "while True: print('x' * 999)",
}
_WEIGHTS = {"probe": 885, "solution": 50, "starter": 50, "crashed": 5, "output": 5, "memory": 3, "time": 2}


class Soak:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.labs = pool, [Lab(exercise) for exercise in exercises()]
        self.numbers = Counter[str]()

    def run_one(self, seed: int) -> str:
        """Run a job, insist on the right result, and say what kind it was."""
        draw = random.Random(seed)
        (kind,) = draw.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        if kind in ("solution", "starter"):
            draw.choice(self.labs).check(self.pool, right=kind == "solution")
            return kind
        (transcript,) = self.pool.run(Job(_MISBEHAVING.get(kind, _PROBE), (Plan("only"),), "script"))
        if transcript.ending != (kind if kind in _MISBEHAVING else "finished"):
            raise AssertionError(f"A job of the kind {kind} ended as {transcript.ending}.")
        if kind == "probe":
            saw_a_mark, *numbers = "".join(event.text for event in transcript.events).split()
            if saw_a_mark != "False":
                raise AssertionError("A job saw what another had left.")
            self.numbers.update(numbers)
        return kind


def _reading(pool: Pool) -> tuple[float, str]:
    """Megabytes in all, counting shared pages once."""
    pool.executor.wait_until_forking()
    time.sleep(1.5)
    host = psutil.Process()
    others = [child for child in host.children(recursive=True) if child.status() != psutil.STATUS_ZOMBIE]
    own, *theirs = (getattr(info := each.memory_full_info(), "pss", info.rss) / 1e6 for each in (host, *others))
    words = f"host {own:.0f} MB with {host.num_fds()} files open; {len(theirs)} interpreters, {sum(theirs):.0f} MB"
    return own + sum(theirs), words


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=int, default=5000)
    batch = parser.parse_args().jobs // _READINGS
    # A hang is mended unseen, so the log is the only sign of one.
    logging.getLogger("academy.sandbox").addHandler(warnings := BufferingHandler(10**6))
    warnings.setLevel(logging.WARNING)
    kinds, totals = Counter[str](), []
    with warm_pool() as pool, ThreadPoolExecutor(pool.size) as threads:
        soak = Soak(pool)
        for first in range(0, batch * _READINGS, batch):
            kinds.update(threads.map(soak.run_one, range(first, first + batch)))
            total, words = _reading(pool)
            totals.append(total)
            print(f"After {first + batch:4} jobs: {words}", flush=True)
    repeats = soak.numbers.total() - len(soak.numbers)
    print(f"Every result was right: {dict(kinds)}")
    print(f"Hangs and other warnings: {len(warnings.buffer)}. Random numbers: {len(soak.numbers)}, {repeats} repeated.")
    print(
        f"The last total is {totals[-1] / totals[0]:.2f} times the first, and the most {max(totals) / totals[0]:.2f}."
    )
    return 1 if repeats or warnings.buffer else 0


if __name__ == "__main__":
    raise SystemExit(main())
