"""Resident memory of the grading process and its sandboxes over many Checks. It should stay flat.

python -m benchmarks.memory [--checks N]
"""

import argparse

import psutil

from academy.sandbox.pool import Pool
from benchmarks.baseline import Lab, warm_pool

READINGS = 6


def report(pool: Pool, checks_done: int) -> int:
    pool.wait_until_warm()
    host = psutil.Process()
    own, sandboxes = host.memory_info().rss, [child.memory_info().rss for child in host.children()]
    each = ", ".join(f"{size / 1e6:.0f}" for size in sandboxes)
    print(f"After {checks_done:4} Checks: host {own / 1e6:.0f} MB; {len(sandboxes)} waiting sandboxes, {each} MB")
    return own + sum(sandboxes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, default=300)
    count = parser.parse_args().checks
    lab = Lab.load()
    totals = []
    with warm_pool() as pool:
        for done in range(1, count + 1):
            lab.check(pool, right=done % 3 > 0)
            if done in (1, count) or done % max(1, count // READINGS) == 0:
                totals.append(report(pool, done))
    print(f"The last total is {totals[-1] / totals[0]:.2f} times the first.")


if __name__ == "__main__":
    main()
