"""CPU time for a newly rendered lesson page, beside release 1.0.0's, and the page's weight.

    .venv/bin/python -m benchmarks.lesson_page [--profile]

Each version runs in a process of its own, and they take turns. Requests go straight to the WSGI application, through
all its middleware. The learner has answered the lesson's questions, taken a hint and saved a draft, and has 60 days of
history. The release kept whole pages, so its store is emptied before each request, as on a learner's first visit.
"""

import argparse
import cProfile
import gzip
import io
import json
import os
import pstats
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.test import Client, RequestFactory
from django.utils import timezone

_ROUND_SECONDS = 0.25
_DAYS = 60
_BLOCKING = re.compile(r'rel="stylesheet" href="/static/([^"]+)"|<script src="/static/([^"]+)">')
_FIRST_OPTION = re.compile(r'hx-post="([^"]+/questions/[^"]+)".*?"answer"\s+value="([^"]*)', re.S)


def _fetcher(path: str, cookie: str) -> Callable[[], None]:
    from academy.learn.caching import middleware

    application, forget_pages = WSGIHandler(), getattr(middleware, "forget_pages", lambda: None)
    environ = RequestFactory().get(path, headers={"Host": "localhost", "Accept-Encoding": "gzip"}).environ

    def fetch() -> None:
        forget_pages()
        response = application(environ | {"wsgi.input": io.BytesIO(), "HTTP_COOKIE": cookie}, lambda *_: None)
        if response.status_code != 200:
            raise SystemExit(f"{path} answered {response.status_code}.")
        response.close()

    return fetch


def _readers(lesson_id: str) -> dict[str, Callable[[], None]]:
    from academy.accounts.models import User

    user, now = User.objects.create_user("learner@example.com"), timezone.now()
    for age in range(1, _DAYS + 1):
        then = now - timedelta(days=age)
        user.activity_days.create(day=then.date(), created_at=then, goal_met=True)
        user.xp_awards.create(lesson_id=f"old-{age}", reason="pass", amount=20, day=then.date(), created_at=then)
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)
    path = client.get(f"/en/l/{lesson_id}/").url
    for action, option in _FIRST_OPTION.findall(client.get(path).text):
        client.post(action, {"answer": option})
    client.post(f"/en/l/{lesson_id}/hints/", {"number": 1})
    client.post(f"/en/drafts/{lesson_id}/", {"source": "print('not yet')"})
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    return {"signed in": _fetcher(path, cookie), "no session": _fetcher(path, "")}


def _milliseconds(fetch: Callable[[], None]) -> float:
    fetch()
    started, count = time.thread_time(), 0
    while (spent := time.thread_time() - started) < _ROUND_SECONDS:
        fetch()
        count += 1
    return spent / count * 1000


def _heaviest_lesson() -> tuple[int, str]:
    """The gzipped bytes that come before its text can be read: the page, its style sheets and blocking scripts."""
    from academy.content.library import current_library

    client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
    weights = []
    for lesson in current_library().lessons:
        for language in lesson.pages:
            page = client.get(f"/{language}/l/{lesson.id}/", follow=True).content
            names = {sheet or script for sheet, script in _BLOCKING.findall(gzip.decompress(page).decode())}
            files = [gzip.compress(Path(finders.find(name)).read_bytes()) for name in names]
            weights.append((len(page) + sum(map(len, files)), f"{language}/{lesson.id}"))
    return max(weights)


@contextmanager
def _site() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"DJANGO_SETTINGS_MODULE": "academy.site.settings", "ACADEMY_DATA_DIR": scratch}
        os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
        django.setup()
        # As under `academy serve`, where WhiteNoise does not search the disk at each request.
        settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = False
        call_command("migrate", verbosity=0)
        yield


def _take_turns(lesson_id: str) -> None:
    """One version's side: a round for each line of input."""
    readers = _readers(lesson_id)
    for _ in sys.stdin:
        print(json.dumps({name: _milliseconds(fetch) for name, fetch in readers.items()}), flush=True)


def _compare(lesson_id: str, rounds: int) -> None:
    from benchmarks.release import released_checkout
    from scripts.lib.nodes import ROOT

    command = [sys.executable, __file__, "--lesson", lesson_id, "--take-turns"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        sides = [
            stack.enter_context(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(root)}, **pipes))
            for root in (released_checkout(), ROOT)
        ]
        results = [[], []]
        for _ in range(rounds):
            for side, times in zip(sides, results, strict=True):
                print(file=side.stdin, flush=True)
                times.append(json.loads(side.stdout.readline()))
    print(f"{'CPU ms':12}{'1.0.0':>8}{'today':>8}{'ratio':>8}")
    for reader in results[0][0]:
        then, today = (statistics.median(each[reader] for each in times) for times in results)
        print(f"{reader:12}{then:8.1f}{today:8.1f}{today / then:8.2f}")


def _profile(lesson_id: str) -> None:
    fetch = _readers(lesson_id)["signed in"]
    fetch()
    with cProfile.Profile() as profile:
        for _ in range(50):
            fetch()
    pstats.Stats(profile).sort_stats("cumulative").print_stats(r"academy/|templatetags/|template/defaulttags", 45)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lesson", default="tool-errors")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--profile", action="store_true", help="show where today's time goes instead")
    parser.add_argument("--take-turns", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    with _site():
        if options.take_turns:
            _take_turns(options.lesson)
        elif options.profile:
            _profile(options.lesson)
        else:
            _compare(options.lesson, options.rounds)
            weight, heaviest = _heaviest_lesson()
            print(f"The heaviest lesson, {heaviest}, is readable after {weight / 1000:.1f} KB.")


if __name__ == "__main__":
    main()
