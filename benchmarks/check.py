"""A warm Check of the lab, hidden variants included, against the baseline. The target is 6 times as fast.

python -m benchmarks.check [--rounds N]
"""

import argparse
import statistics

from benchmarks.baseline import Lab, seconds_of, warm_pool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    rounds = parser.parse_args().rounds
    lab = Lab.load()
    checks, baselines = [], []
    with warm_pool() as pool, lab.baseline() as run_natively:
        # In turns, so that a change in the machine's load falls on both.
        for _ in range(rounds):
            checks.append(seconds_of(lambda: lab.check(pool)))
            pool.wait_until_warm()
            baselines.append(seconds_of(run_natively))
    check, baseline = statistics.median(checks), statistics.median(baselines)
    print(f"Baseline    {1000 * baseline:6.0f} ms (median of {rounds})")
    print(f"Warm Check  {1000 * check:6.0f} ms")
    print(f"A Check is {baseline / check:.1f} times as fast. The target is 6.")


if __name__ == "__main__":
    main()
