"""Requests per second for a lesson page, as a share of an empty Django view's on the same server.

    .venv/bin/python -m benchmarks.pages

The empty view passes through the site's middleware, and the page is one that has been served before.
Rounds alternate between them, and each figure is the median round.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from scripts.lib.nodes import ROOT, serving, site_environment
from scripts.lib.visitors import Visitor, questions_in

_CONNECTIONS = 8
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


async def _rate(port: int, request: bytes, seconds: float) -> float:
    """Bare sockets, since an HTTP library would cost as much as the server and share its cores."""
    started = time.perf_counter()

    async def repeat() -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        replies = 0
        while time.perf_counter() - started < seconds:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200") or not (length := _LENGTH.search(head)):
                raise SystemExit(f"Unexpected reply:\n{head.decode()}")
            await reader.readexactly(int(length[1]))
            replies += 1
        writer.close()
        return replies

    replies = await asyncio.wait_for(asyncio.gather(*(repeat() for _ in range(_CONNECTIONS))), seconds + 60)
    return sum(replies) / (time.perf_counter() - started)


def _request(path: str, visitor: Visitor | None = None) -> bytes:
    lines = [f"GET {path} HTTP/1.1", "Host: 127.0.0.1", "Accept-Encoding: gzip, deflate, br"]
    if visitor:
        lines.append("Cookie: " + "; ".join(f"{name}={value}" for name, value in visitor.session.cookies.items()))
    return "\r\n".join([*lines, "", ""]).encode()


def _cases(url: str, lesson_id: str) -> dict[str, bytes]:
    reader, guest, learner = Visitor(url), Visitor(url), Visitor(url)
    page = reader.get(f"/en/l/{lesson_id}/")
    path = urlsplit(page.url).path
    learner.sign_up("learner@example.com")
    for visitor in (guest, learner):
        for question, options in questions_in(page.text).items():
            visitor.answer(question, options[0])
        visitor.check(lesson_id, "print('not yet')")
    return {
        "empty view": _request("/empty"),
        "guest, only reading": _request(path, reader),
        "guest with saved work": _request(path, guest),
        "signed in": _request(path, learner),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lesson", default="tool-errors", help="one with an exercise")
    parser.add_argument("--seconds", type=float, default=3, help="of each case in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        ours = {"DJANGO_SETTINGS_MODULE": "benchmarks.empty_view.settings", "PYTHONPATH": str(ROOT)}
        with serving(site_environment(Path(scratch), **ours), Path(scratch, "log")) as node:
            port, cases = int(node.url.rpartition(":")[2]), _cases(node.url, options.lesson)
            rates: dict[str, list[float]] = {name: [] for name in cases}
            for _ in range(1 + options.rounds):
                for name, request in cases.items():
                    rates[name].append(asyncio.run(_rate(port, request, options.seconds)))

    # The first round warms the server up.
    medians = {name: statistics.median(rounds[1:]) for name, rounds in rates.items()}
    print(f"{'':24}{'requests/s':>12}{'of empty':>10}")
    for name, rate in medians.items():
        print(f"{name:24}{rate:12.0f}{rate / medians['empty view']:10.2f}")


if __name__ == "__main__":
    main()
