"""Queries, time and export memory of every report, on a large site and on one a tenth of its size.

    .venv/bin/python -m benchmarks.reports [--learners 10000]

Requests go through the whole WSGI application, and are timed beside a signed-in learner's lesson page as it is served,
from the page cache. "Fresh" works every figure out. "Kept" is the same request again within the minute for which a
large site keeps its totals. SQLite runs in this process, so CPU time covers it. With --database-url, which must name
an empty PostgreSQL database, times are by the clock instead and need a quiet machine.
"""

import argparse
import io
import os
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import django
from django.conf import settings
from django.core.cache import cache
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

_TARGET = 100
_EXPORTS = [
    "gradebook/?export=gradebook",
    "gradebook/?course=course-0&export=gradebook",
    "stuck/?export=stuck",
    "people/?export=people",
]


def _reports() -> dict[str, str]:
    from academy.accounts.models import Cohort
    from academy.progress.models import Attempt

    attempt, cohort = Attempt.objects.latest("pk"), Cohort.objects.earliest("pk")
    return {
        "overview": "",
        "overview, course": "?course=course-0",
        "overview, cohort": f"?cohort={cohort.pk}",
        "funnel": "funnel/",
        "gradebook": "gradebook/",
        "gradebook, course": "gradebook/?course=course-0",
        "gradebook, sorted": "gradebook/?course=course-0&sort=-completed",
        "stuck now": "stuck/",
        "lesson health": "lessons/",
        "one lesson": "lessons/lesson-0-1/",
        "one learner": f"learners/{attempt.user_id}/",
        "one attempt": f"attempts/{attempt.pk}/",
    }


def _fetcher(application: WSGIHandler, client: Client, path: str) -> Callable[[], int]:
    environ = RequestFactory().get(path, headers={"Host": "localhost", "Accept-Encoding": "gzip"}).environ
    environ["HTTP_COOKIE"] = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())

    def fetch() -> int:
        response = application(environ | {"wsgi.input": io.BytesIO()}, lambda *_: None)
        if response.status_code != 200:
            raise SystemExit(f"{path} answered {response.status_code}.")
        size = sum(map(len, response))
        response.close()
        return size

    return fetch


def _milliseconds(fetch: Callable[[], object], rounds: int, before: Callable[[], None] = lambda: None) -> float:
    clock = time.thread_time if connection.vendor == "sqlite" else time.perf_counter
    fetch()
    times = []
    for _ in range(rounds):
        before()
        started = clock()
        fetch()
        times.append(clock() - started)
    return statistics.median(times) * 1000


def _queries(fetch: Callable[[], object]) -> int:
    cache.clear()
    seen = []
    with connection.execute_wrapper(lambda run, *details: seen.append(1) or run(*details)):
        fetch()
    return len(seen)


def _peak_kilobytes(fetch: Callable[[], int]) -> tuple[float, float]:
    tracemalloc.start()
    size = fetch()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return size / 1000, peak / 1000


def _measure(rounds: int) -> dict:
    from academy.accounts.models import User
    from academy.learn.caching.middleware import forget_pages

    application, admin, learner = WSGIHandler(), *(Client(headers={"Host": "localhost"}) for _ in range(2))
    admin.force_login(User.objects.get(is_superuser=True))
    learner.force_login(User.objects.latest("pk"))
    lesson = _fetcher(application, learner, learner.get("/en/l/lesson-0-1/").url)
    found = {"served": _milliseconds(lesson, 200), "rendered": _milliseconds(lesson, 20, forget_pages)}
    for name, path in _reports().items():
        fetch = _fetcher(application, admin, f"/en/reports/{path}")
        fresh, kept = _milliseconds(fetch, rounds, cache.clear), _milliseconds(fetch, rounds)
        found[name] = (_queries(fetch), fresh, kept)
    for path in _EXPORTS:
        found[path] = _peak_kilobytes(_fetcher(application, admin, f"/en/reports/{path}"))
    return found


def _print(small: dict, large: dict) -> None:
    page = large["served"]
    print(f"A lesson page: {page:.2f} ms as served, {large['rendered']:.1f} ms when it has to be rendered.")
    print(f"With a tenth of the data it is served in {small['served']:.2f} ms.")
    print(f"{'':20}{'queries':>9}{'fresh ms':>10}{'growth':>8}{'× page':>9}{'kept ms':>9}{'× page':>9}")
    for name in _reports():
        (few, before, _), (many, fresh, kept) = small[name], large[name]
        fresh_ratio, kept_ratio = (f"{ms / page:.0f}{'!' if ms > _TARGET * page else ' '}" for ms in (fresh, kept))
        print(f"{name:20}{few:5} {many:3}{fresh:10.0f}{fresh / before:7.1f}×{fresh_ratio:>9}{kept:9.0f}{kept_ratio:>9}")
    print(f"! is over the target of {_TARGET} lesson pages. The data grows 10 times.\n")
    print(f"{'Export':46}{'file KB':>16}{'peak memory KB':>18}")
    for path in _EXPORTS:
        print(f"{path:46}{small[path][0]:8.0f}{large[path][0]:8.0f}{small[path][1]:10.0f}{large[path][1]:8.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learners", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--database-url", default="")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "academy.site.settings",
            "ACADEMY_DATA_DIR": scratch,
            "ACADEMY_LESSONS_DIR": f"{scratch}/lessons",
            "DATABASE_URL": options.database_url,
            "REDIS_URL": "",
        }
        django.setup()
        from academy.accounts.models import User
        from academy.progress.models import Attempt
        from benchmarks.reports_data import add_learners, write_lessons

        # As under `academy serve`, where WhiteNoise does not search the disk at each request.
        settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = False
        write_lessons(Path(scratch, "lessons"))
        call_command("migrate", verbosity=0)
        if User.objects.exists():
            raise SystemExit("The database must be empty.")
        User.objects.create_superuser("admin@example.com")
        results = []
        for more in (options.learners // 10, options.learners - options.learners // 10):
            add_learners(more, timezone.now())
            if connection.vendor == "postgresql":
                # What autovacuum would have done while a real site grew.
                connection.cursor().execute("VACUUM ANALYZE")
            print(f"{User.objects.count() - 1} learners, {Attempt.objects.count()} attempts", flush=True)
            results.append(_measure(options.rounds))
        _print(*results)


if __name__ == "__main__":
    main()
