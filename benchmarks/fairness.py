"""How long learners wait for a Check beside someone who sends endless loops, against how long they wait alone.

    python -m benchmarks.fairness [--checks N] [--connections N]

Everyone shares one address. The looper keeps many requests open, changes the code each time, and sends again as soon
as any reply comes. The others are one returning learner and a new guest for each Check. They should never be refused,
and should wait at most 4 times as long as alone.
"""

import argparse
import secrets
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import requests

from benchmarks.baseline import LAB, solution_of, wait_until_idle
from scripts.lib.nodes import serving, site_environment
from scripts.lib.visitors import Visitor

_EXERCISE = "add-a-tool"
_SECONDS_BETWEEN_CHECKS = 0.3
_SECONDS_TO_CONNECT = 4


@contextmanager
def _looper(url: str, *, connections: int, clears_cookies: bool) -> Iterator[Counter[str]]:
    """Yields a count of the replies that the looper gets. Its last requests end with the server."""
    replies, done, oneself = Counter[str](), threading.Event(), Visitor(url)
    oneself.save_draft(_EXERCISE, "")

    def send(delay: float) -> None:
        time.sleep(delay)
        while not done.is_set():
            name = secrets.token_hex(4)
            visitor = Visitor(url)
            if not clears_cookies:
                visitor.session.cookies.update(oneself.session.cookies)
            try:
                reply = visitor.check(_EXERCISE, f"x{name} = '{name}'\nwhile True:  # {name}\n    pass\n")
            except requests.RequestException as error:
                reply = "cut off" if error.response is None else f"HTTP {error.response.status_code}"
            replies[reply] += 1

    for number in range(connections):
        threading.Thread(target=send, args=(number * _SECONDS_TO_CONNECT / connections,), daemon=True).start()
    try:
        yield replies
    finally:
        done.set()


def _waits(regular: Visitor, checks: int) -> tuple[dict[str, list[float]], int]:
    """The seconds that each kind of learner waited, and how many Checks did not pass."""
    solution, seconds, refused = solution_of(LAB), dict[str, list[float]](), 0
    for _ in range(checks):
        (guest := Visitor(regular.url)).get(f"/en/l/{LAB}/")
        for kind, visitor in (("returning", regular), ("new guest", guest)):
            time.sleep(_SECONDS_BETWEEN_CHECKS)
            began = time.perf_counter()
            try:
                refused += visitor.check(LAB, f"{solution}\n# {secrets.token_hex(4)}\n") != "passed"
            except requests.HTTPError:
                refused += 1
            seconds.setdefault(kind, []).append(time.perf_counter() - began)
    return seconds, refused


def _measure(*, checks: int, connections: int, clears_cookies: bool) -> bool:
    with (
        tempfile.TemporaryDirectory() as scratch,
        serving(site_environment(Path(scratch)), Path(scratch, "log")) as node,
    ):
        wait_until_idle(node)
        _waits(regular := Visitor(node.url), 1)
        alone, _ = _waits(regular, checks // 2)
        with _looper(node.url, connections=connections, clears_cookies=clears_cookies) as replies:
            beside, refused = _waits(regular, checks)
            print(f"A looper who {'clears' if clears_cookies else 'keeps'} cookies got {dict(replies)}")
        # Asked to stop, the server would first run every loop that it has accepted.
        for process in node.family():
            process.kill()
        node.process.kill()
    ratios = []
    for kind, seconds in beside.items():
        usual = statistics.median(alone[kind])
        median, worst = statistics.median(seconds) / usual, max(seconds) / usual
        print(f"  {kind:10}{1000 * usual:4.0f} ms alone. Beside: {median:.1f} times that, and {worst:.1f} at worst")
        ratios.append(worst)
    print(f"  Refused: {refused} of {2 * checks}", flush=True)
    return not refused and max(ratios) <= 4


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--checks", type=int, default=20, help="by each kind of learner")
    parser.add_argument("--connections", type=int, default=40, help="how many requests the looper keeps open")
    options = parser.parse_args()
    fair = [
        _measure(checks=options.checks, connections=options.connections, clears_cookies=clears)
        for clears in (False, True)
    ]
    return 0 if all(fair) else 1


if __name__ == "__main__":
    raise SystemExit(main())
