"""CPU time for a lesson page beside an empty Django view's, reused and newly rendered, and the page's weight.

    .venv/bin/python -m benchmarks.lesson_page

Requests go straight to the WSGI application, through all its middleware. With no server's cost on either side, and no
effect from other load, these shares are steadier and harsher than those of benchmarks.pages.
"""

import argparse
import gzip
import io
import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.test import Client, RequestFactory

_ROUND_SECONDS = 0.15
_BLOCKING = re.compile(r'rel="stylesheet" href="/static/([^"]+)"|<script src="/static/([^"]+)">')


def _fetcher(application: WSGIHandler, path: str, cookie: str = "") -> Callable[[], bytes]:
    environ = RequestFactory().get(path, headers={"Host": "localhost", "Accept-Encoding": "gzip"}).environ
    environ["HTTP_COOKIE"] = cookie

    def fetch() -> bytes:
        response = application(environ | {"wsgi.input": io.BytesIO()}, lambda *_: None)
        if response.status_code != 200:
            raise SystemExit(f"{path} answered {response.status_code}.")
        body = b"".join(response)
        response.close()
        return body

    return fetch


def _cases(lesson_id: str) -> dict[str, Callable[[], object]]:
    from academy.accounts.models import User
    from academy.learn.caching.middleware import forget_pages

    client = Client(headers={"Host": "localhost"})
    client.force_login(User.objects.create_user("learner@example.com", "only-for-this-run"))
    path = client.get(f"/en/l/{lesson_id}/").url
    for action, option in re.findall(
        r'hx-post="([^"]+/questions/[^"]+)".*?"answer" value="([^"]*)', client.get(path).text, re.S
    ):
        client.post(action, {"answer": option})
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    fetcher = partial(_fetcher, WSGIHandler())
    signed_in = fetcher(path, cookie)
    return {
        "empty view": fetcher("/empty"),
        "guest, only reading": fetcher(path),
        "signed in, page reused": signed_in,
        "signed in, page rendered": lambda: (forget_pages(), signed_in()),
    }


def _microseconds(fetch: Callable[[], object]) -> float:
    fetch()
    started, count = time.thread_time(), 0
    while (spent := time.thread_time() - started) < _ROUND_SECONDS:
        fetch()
        count += 1
    return spent / count * 1e6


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


def _set_up(scratch: Path) -> None:
    os.environ |= {"DJANGO_SETTINGS_MODULE": "benchmarks.empty_view.settings", "ACADEMY_DATA_DIR": str(scratch)}
    os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
    django.setup()
    # As under `academy serve`, where WhiteNoise does not search the disk at each request.
    settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = False
    call_command("migrate", verbosity=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--lesson", default="tool-errors")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _set_up(Path(scratch))
        cases = _cases(options.lesson)
        rounds = [{name: _microseconds(fetch) for name, fetch in cases.items()} for _ in range(options.rounds)]
        weight, heaviest = _heaviest_lesson()
    medians = {name: statistics.median(each[name] for each in rounds) for name in cases}
    print(f"{'':28}{'CPU µs':>8}{'of empty':>10}")
    for name, cost in medians.items():
        print(f"{name:28}{cost:8.0f}{medians['empty view'] / cost:10.2f}")
    print(f"The heaviest lesson, {heaviest}, is readable after {weight / 1000:.1f} KB.")


if __name__ == "__main__":
    main()
