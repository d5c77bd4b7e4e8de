"""The time that a lesson page takes among 1,200 lessons, as a multiple of its time among the shipped ones.

    .venv/bin/python -m benchmarks.lessons

Two servers take turns. Each figure is the mean of all requests, so the scans for changed files are counted.
"""

import argparse
import itertools
import os
import re
import shutil
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import django

from academy.content.library import Library
from scripts.lib.nodes import ROOT, serving, site_environment
from scripts.lib.visitors import Visitor

_LESSONS_PER_COURSE = 5
_REQUESTS_PER_TURN = 20


def _generate(root: Path, total: int) -> Path:
    """The shipped lessons, and copies of them under other ids."""
    shipped = Library(shutil.copytree(ROOT / "lessons", root)).lessons
    for number, lesson in zip(range(total - len(shipped)), itertools.cycle(shipped)):
        course = root / f"course-{number // _LESSONS_PER_COURSE}"
        copy = shutil.copytree(lesson.directory, course / f"{number}-copy-{number}")
        for page in copy.glob("*.md"):
            page.write_bytes(re.sub(rb"(?m)^id:.*", b"id: copy-%d" % number, page.read_bytes(), count=1))
            (course / page.name).write_text(f"---\nid: {course.name}\ntitle: {course.name}\n---\n")
    return root


def _headers(url: str, lesson_id: str, signed_in: bool) -> tuple[str, dict[str, str]]:
    visitor = Visitor(url)
    if signed_in:
        visitor.sign_up("learner@example.com")
    path = urlsplit(visitor.get(f"/en/l/{lesson_id}/").url).path
    cookies = "; ".join(f"{name}={value}" for name, value in visitor.session.cookies.items())
    return path, {"Accept-Encoding": "gzip", "Cookie": cookies}


def _turn(url: str, path: str, headers: dict[str, str]) -> float:
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        started = time.perf_counter()
        for _ in range(_REQUESTS_PER_TURN):
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            if not response.read() or response.status != 200:
                raise SystemExit(f"{url}{path} answered {response.status}")
        return (time.perf_counter() - started) / _REQUESTS_PER_TURN


def _measure(urls: list[str], lesson_id: str, signed_in: bool, seconds: float) -> list[float]:
    requests = {url: _headers(url, lesson_id, signed_in) for url in urls}
    turns: list[list[float]] = []
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline or len(turns) < 2:
        turns.append([_turn(url, *requests[url]) for url in urls])
    # The first turn warms each server up.
    return [statistics.mean(times) for times in zip(*turns[1:], strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lessons", type=int, default=1200)
    parser.add_argument("--lesson", default="tool-errors")
    parser.add_argument("--seconds", type=float, default=45, help="for each kind of reader")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "academy.site.settings"
    django.setup()

    with tempfile.TemporaryDirectory() as scratch, ExitStack() as servers:
        urls = []
        for name, total in (("shipped", 0), ("generated", options.lessons)):
            folder = Path(scratch, name)
            root = _generate(folder / "lessons", total)
            started = time.perf_counter()
            count = len(Library(root).lessons)
            print(f"{name}: {count} lessons, read in {time.perf_counter() - started:.2f} s")
            environment = site_environment(folder, ACADEMY_LESSONS_DIR=str(root))
            urls.append(servers.enter_context(serving(environment, folder / "log")).url)
        print(f"{'':12}{'shipped ms':>12}{'generated ms':>14}{'ratio':>8}")
        for name, signed_in in (("guest", False), ("signed in", True)):
            few, many = _measure(urls, options.lesson, signed_in, options.seconds)
            print(f"{name:12}{few * 1000:12.2f}{many * 1000:14.2f}{many / few:8.2f}")


if __name__ == "__main__":
    main()
