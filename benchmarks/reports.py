"""Queries, time and export memory of every report, on a large site and on one a tenth of its size.

    .venv/bin/python -m benchmarks.reports [--learners 10000] [--days 365]
    .venv/bin/python -m scripts.lib.services .venv/bin/python -m benchmarks.reports --postgresql

Requests go through the whole WSGI application. Each is timed right after a signed-in learner's lesson page, so that a
change in the machine's speed reaches both. SQLite runs in this process, so CPU time covers it. PostgreSQL is timed by
the clock, and needs a quiet machine. The two sites are kept, in the cache folder or as two new databases on the
PostgreSQL server, and are filled again when they are a day old. It exits with 1 if a target is missed.
"""

import argparse
import io
import os
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

_MOST_PAGES = 75
_MOST_CHECK_QUERIES = 35
# With ten times the rows, the memory of an export that streams stays under this many times as much.
_FLAT = 2
_COURSE, _LESSON = "first-server", "add-a-tool"
_EXPORTS = [
    "gradebook/?export=gradebook",
    f"gradebook/?course={_COURSE}&sort=completed&export=gradebook",
    "people/?export=people",
]

_Fetch = Callable[[], int]


class Timing(NamedTuple):
    queries: int
    ms: float
    pages: float


class Export(NamedTuple):
    file_kb: float
    peak_kb: float


@dataclass(frozen=True)
class Results:
    page_ms: float
    reports: dict[str, Timing]
    exports: dict[str, Export]
    check_queries: int


def _reports() -> dict[str, str]:
    from academy.accounts.models import Cohort
    from academy.progress.models import Attempt

    # One with an attempt before it, to be compared with.
    attempt = Attempt.objects.filter(ordinal__gt=1).latest("pk")
    group, school = (Cohort.objects.filter(name__startswith=name).latest("pk").pk for name in ("Class", "School"))
    course, year = f"course={_COURSE}", f"since={timezone.localdate() - timedelta(days=360)}"
    return {
        "overview": "",
        "overview, course": f"?{course}",
        "overview, class": f"?cohort={group}",
        "overview, school": f"?cohort={school}",
        "overview, year": f"?{year}",
        "overview, course, year": f"?{course}&{year}",
        "overview, school, year": f"?cohort={school}&{year}",
        "overview, all three": f"?{course}&cohort={school}&{year}",
        "funnel": "funnel/",
        "funnel, school": f"funnel/?cohort={school}",
        "gradebook": "gradebook/",
        "gradebook, course": f"gradebook/?{course}",
        "gradebook, class": f"gradebook/?{course}&cohort={group}",
        "gradebook, sorted": "gradebook/?sort=-completed",
        "gradebook, both": f"gradebook/?{course}&sort=-completed",
        "gradebook, last seen": "gradebook/?sort=-seen",
        "gradebook, search": "gradebook/?q=learner+77",
        "gradebook, last page": "gradebook/?page=400",
        "stuck now": "stuck/",
        "lesson health": "lessons/",
        "lesson health, school": f"lessons/?cohort={school}",
        "one lesson": f"lessons/{_LESSON}/",
        "one learner": f"learners/{attempt.user_id}/",
        "one attempt": f"attempts/{attempt.pk}/",
        "nothing to regrade": f"lessons/{_LESSON}/regrade/",
        "cohorts": "cohorts/",
        "roster, school": f"cohorts/{school}/",
        "people": "people/",
    }


def _fetcher(application: WSGIHandler, client: Client, path: str) -> _Fetch:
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


def _milliseconds(fetch: _Fetch, rounds: int) -> float:
    clock = time.thread_time if connection.vendor == "sqlite" else time.perf_counter
    times = []
    for _ in range(rounds):
        started = clock()
        fetch()
        times.append(clock() - started)
    return statistics.median(times) * 1000


def _beside(page: _Fetch, fetch: _Fetch, rounds: int) -> Timing:
    queries = _queries(fetch)
    pairs = [(_milliseconds(page, 5), _milliseconds(fetch, 1)) for _ in range(rounds)]
    pages = statistics.median(ms / page_ms for page_ms, ms in pairs)
    return Timing(queries, statistics.median(ms for _page_ms, ms in pairs), pages)


def _queries(action: Callable[[], object]) -> int:
    seen = []

    def count(run: Callable[..., object], *details: object) -> object:
        seen.append(details)
        return run(*details)

    with connection.execute_wrapper(count):
        action()
    return len(seen)


def _export(fetch: _Fetch) -> Export:
    tracemalloc.start()
    size = fetch()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Export(size / 1000, peak / 1000)


def _first_pass_queries() -> int:
    """The whole request of a new learner's first Check, with a passing verdict in the place of the sandbox."""
    from unittest.mock import patch

    from academy.accounts.models import User
    from academy.grading.verdict import Verdict

    user, client = User.objects.create_user("new@example.com"), Client(headers={"Host": "localhost"})
    try:
        client.force_login(user)
        with patch("academy.progress.grader.grade", return_value=Verdict("passed", ())):
            url, as_script = f"/en/workbench/{_LESSON}/check/", {"Accept": "application/json"}
            queries = _queries(lambda: client.post(url, {"source": "answer = 42\n"}, headers=as_script))
        if not user.completions.exists():
            raise SystemExit("The Check did not pass.")
        return queries
    finally:
        client.logout()
        user.delete()


def _measure(rounds: int, only: str) -> Results:
    from academy.accounts.models import User
    from academy.accounts.roles import learners

    application, admin, learner = WSGIHandler(), *(Client(headers={"Host": "localhost"}) for _ in range(2))
    admin.force_login(User.objects.get(is_superuser=True))
    learner.force_login(learners().latest("pk"))
    page = _fetcher(application, learner, learner.get(f"/en/l/{_LESSON}/")["Location"])

    def report(path: str) -> _Fetch:
        return _fetcher(application, admin, f"/en/reports/{path}")

    # A session's first requests also note the visit.
    report("people/")()
    return Results(
        _milliseconds(page, 50),
        {name: _beside(page, report(path), rounds) for name, path in _reports().items() if only in name},
        {path: _export(report(path)) for path in _EXPORTS if only in path},
        _first_pass_queries(),
    )


def _open_school(learners: int, days: int) -> None:
    """Point the connection at the site of that size, and fill it unless it is there and fresh."""
    from academy.accounts.models import User
    from academy.progress.models import Attempt
    from benchmarks.reports_data import fill_school

    name = f"academy_school_{learners}_{days}"
    if connection.vendor == "sqlite":
        settings.CACHE_DIR.mkdir(parents=True, exist_ok=True)
        name = str(settings.CACHE_DIR / f"{name}.sqlite3")
    else:
        with connection.cursor() as cursor:
            if not cursor.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchone():
                cursor.execute(f"CREATE DATABASE {name}")
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()
    connection.settings_dict["NAME"] = name
    call_command("migrate", verbosity=0)
    if not User.objects.filter(is_superuser=True, created_at__gt=timezone.now() - timedelta(days=1)).exists():
        print(f"Filling {name}", flush=True)
        call_command("flush", interactive=False)
        fill_school(learners, days, timezone.now())
    if connection.vendor == "postgresql":
        # What autovacuum would have done while a real site grew.
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"{learners} learners, {Attempt.objects.count()} attempts, on {connection.display_name}", flush=True)


def _print(small: Results, large: Results) -> bool:
    """Returns whether every target was met."""
    misses = []

    def line(text: str, *, missed: bool) -> None:
        misses.append(missed)
        print(text, "!" * missed)

    print(f"\nA lesson page: {small.page_ms:.1f} ms with a tenth of the data, and {large.page_ms:.1f} ms with all.\n")
    print(f"{'Report':24}{'queries':>9}{'ms':>6}{'× page':>8}")
    for name, many in large.reports.items():
        few = small.reports[name]
        text = f"{name:24}{few.queries:5}{many.queries:4}{many.ms:6.0f}{many.pages:8.0f}"
        line(text, missed=few.queries != many.queries or many.pages > _MOST_PAGES)
    print(f"\n{'Export':64}{'file KB':>16}{'peak memory KB':>18}")
    for path, long in large.exports.items():
        short = small.exports[path]
        text = f"{path:64}{short.file_kb:8.0f}{long.file_kb:8.0f}{short.peak_kb:10.0f}{long.peak_kb:8.0f}"
        line(text, missed=long.peak_kb > _FLAT * short.peak_kb)
    line(f"\nA first passing Check: {large.check_queries} queries", missed=large.check_queries > _MOST_CHECK_QUERIES)
    print(f"\n! misses a target: the same queries with a tenth of the data, at most {_MOST_PAGES} lesson pages,")
    print(f"  at most {_FLAT} times the memory, and at most {_MOST_CHECK_QUERIES} queries for the Check.")
    return not any(misses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learners", type=int, default=10_000)
    parser.add_argument("--days", type=int, default=365, help="how long the site has had learners")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="measure only the reports with this in their name")
    parser.add_argument("--database-url", default="", help="a PostgreSQL server on which to make the two databases")
    parser.add_argument("--postgresql", action="store_true", help="use the server of scripts.lib.services")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("ACADEMY_LESSONS_DIR", None)
        os.environ |= {
            "DJANGO_SETTINGS_MODULE": "academy.site.settings",
            "ACADEMY_DATA_DIR": scratch,
            "DATABASE_URL": os.environ["TEST_DATABASE_URL"] if options.postgresql else options.database_url,
            "REDIS_URL": "",
        }
        django.setup()
        # As under `academy serve`, where WhiteNoise does not search the disk at each request.
        settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = False
        results = []
        for learners, rounds in [(options.learners // 10, 1), (options.learners, options.rounds)]:
            _open_school(learners, options.days)
            results.append(_measure(rounds, options.only))
        raise SystemExit(0 if _print(*results) else 1)


if __name__ == "__main__":
    main()
