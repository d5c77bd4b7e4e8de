"""Checks sent all at once, against as many baseline runs on the same cores. The target is two thirds of the time.

python -m benchmarks.burst [--checks N]
"""

import argparse
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from benchmarks.baseline import Lab, seconds_of, warm_pool


def seconds_for_all(action: Callable[[int], None], *, count: int, at_once: int) -> float:
    with ThreadPoolExecutor(at_once) as threads:
        return seconds_of(lambda: list(threads.map(action, range(count))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, default=30)
    count = parser.parse_args().checks
    lab = Lab.load()
    with warm_pool() as pool:
        checks = seconds_for_all(lambda number: lab.check(pool, right=number % 3 > 0), count=count, at_once=count)
    # The pool works on as many cores as it has sandboxes, so the baseline gets as many.
    cores = min(pool.size, os.cpu_count() or 1)
    with lab.baseline() as run_natively:
        baseline = seconds_for_all(lambda number: run_natively(), count=count, at_once=cores)
    print(f"{count} baseline runs, {cores} at a time  {baseline:5.1f} s")
    print(f"{count} Checks at once, all right     {checks:5.1f} s")
    print(f"The Checks take {checks / baseline:.2f} of the time. The target is 0.67.")


if __name__ == "__main__":
    main()
