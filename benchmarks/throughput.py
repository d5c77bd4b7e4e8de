"""Checks a second over HTTP with 8 learners at once, and the CPU that each Check costs, against release 1.0.0.

    python -m benchmarks.throughput [--rounds N]

The lab should get 3 times the release's Checks a second. An exercise in the `tests` role should cost half the CPU.
"""

import argparse
import secrets
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.baseline import LAB, cpu_seconds_of, solution_of, wait_until_idle
from benchmarks.release import released_checkout
from scripts.lib.nodes import ROOT, Node, serving, site_environment
from scripts.lib.visitors import Visitor

_LEARNERS = 8
# How many Checks each learner sends in a round.
_EXERCISES = {LAB: 5, "testing-failures": 1}


@dataclass
class Tally:
    checks: int = 0
    seconds: float = 0
    cpu_seconds: float = 0


def _one_round(node: Node, learners: list[Visitor], lesson_id: str, checks_each: int, tally: Tally) -> None:
    solution = solution_of(lesson_id)

    def press(learner: Visitor) -> None:
        for _ in range(checks_each):
            # New code each time, since a repeated Check is answered from its record.
            if (verdict := learner.check(lesson_id, f"{solution}\n# {secrets.token_hex(4)}\n")) != "passed":
                raise SystemExit(f"The solution of {lesson_id} got the verdict {verdict}.")

    cpu_before, began = cpu_seconds_of(node), time.perf_counter()
    with ThreadPoolExecutor(len(learners)) as threads:
        list(threads.map(press, learners))
    tally.seconds += time.perf_counter() - began
    wait_until_idle(node)
    tally.cpu_seconds += cpu_seconds_of(node) - cpu_before
    tally.checks += checks_each * len(learners)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with ExitStack() as stack:
        sites = {}
        for name, root in (("Release", released_checkout()), ("Today", ROOT)):
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            node = stack.enter_context(serving(site_environment(scratch), scratch / "log", root=root))
            wait_until_idle(node)
            sites[name] = node, [Visitor(node.url) for _ in range(_LEARNERS)]

        for lesson_id, checks_each in _EXERCISES.items():
            tallies = {name: Tally() for name in sites}
            for node, learners in sites.values():
                _one_round(node, learners[:2], lesson_id, 1, Tally())
            # In turns, so that a change in the machine's load falls on both.
            for name in [*sites] * rounds:
                _one_round(*sites[name], lesson_id, checks_each, tallies[name])
            print(lesson_id)
            for name, tally in tallies.items():
                rate, cost = tally.checks / tally.seconds, 1000 * tally.cpu_seconds / tally.checks
                print(f"  {name:8}{rate:5.1f} Checks a second, {cost:5.0f} ms of CPU each ({tally.checks} Checks)")
            old, new = tallies.values()
            faster, cheaper = old.seconds / new.seconds, new.cpu_seconds / old.cpu_seconds
            print(f"  {faster:.1f} times the rate, at {cheaper:.2f} of the CPU", flush=True)


if __name__ == "__main__":
    main()
