"""Queries, time and export memory of every report, on a large site and on one a tenth of its size.

    .venv/bin/python -m benchmarks.reports [--learners 10000] [--days 365]

Requests go through the whole WSGI application. Each is timed right after a signed-in learner's lesson page as it is
served, from the page cache, so that a change in the machine's speed reaches both. SQLite runs in this process, so CPU
time covers it. With --database-url, which must name an empty PostgreSQL database, times are by the clock instead and
need a quiet machine. It exits with 1 if a report misses a target.
"""

import argparse
import io
import itertools
import os
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection
from django.test import Client, RequestFactory
from django.utils import timezone

_TARGET = 100
_EXPORTS = [
    "gradebook/?export=gradebook",
    "gradebook/?course=course-0&sort=completed&export=gradebook",
    "stuck/?export=stuck",
    "people/?export=people",
]


class Timing(NamedTuple):
    queries: int
    ms: float
    pages: float


def _reports() -> dict[str, str]:
    from academy.accounts.models import Cohort
    from academy.progress.models import Attempt

    # One with an attempt before it, to be compared with.
    attempt = Attempt.objects.filter(ordinal__gt=1).latest("pk")
    group, school = (Cohort.objects.filter(name__startswith=name).latest("pk").pk for name in ("Class", "School"))
    year = f"since={timezone.localdate() - timedelta(days=365)}"
    return {
        "overview": "",
        "overview, course": "?course=course-0",
        "overview, class": f"?cohort={group}",
        "overview, school": f"?cohort={school}",
        "overview, year": f"?{year}",
        "overview, all three": f"?course=course-0&cohort={school}&{year}",
        "funnel": "funnel/",
        "gradebook": "gradebook/",
        "gradebook, course": "gradebook/?course=course-0",
        "gradebook, sorted": "gradebook/?sort=-completed",
        "gradebook, both": "gradebook/?course=course-0&sort=-completed",
        "gradebook, search": "gradebook/?q=learner+77",
        "gradebook, last page": "gradebook/?page=400",
        "stuck now": "stuck/",
        "lesson health": "lessons/",
        "one lesson": "lessons/lesson-0-1/",
        "one learner": f"learners/{attempt.user_id}/",
        "one attempt": f"attempts/{attempt.pk}/",
        "nothing to regrade": "lessons/lesson-0-1/regrade/",
        "cohorts": "cohorts/",
        "roster, school": f"cohorts/{school}/",
        "people": "people/",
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


def _milliseconds(fetch: Callable[[], object], rounds: int) -> float:
    clock = time.thread_time if connection.vendor == "sqlite" else time.perf_counter
    times = []
    for _ in range(rounds):
        started = clock()
        fetch()
        times.append(clock() - started)
    return statistics.median(times) * 1000


def _beside(page: Callable[[], object], fetch: Callable[[], object], rounds: int) -> Timing:
    fetch()
    pairs = [(_milliseconds(page, 30), _milliseconds(fetch, 1)) for _ in range(rounds)]
    pages = statistics.median(ms / page_ms for page_ms, ms in pairs)
    return Timing(_queries(fetch), statistics.median(ms for _page_ms, ms in pairs), pages)


def _queries(fetch: Callable[[], object]) -> int:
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


def _answering(user: object) -> Callable[[], object]:
    """A learner's action, with the summaries that it keeps: a wrong answer to a question, and a right one, in turn."""
    from academy.content.library import current_library
    from academy.progress.answers import answer_question

    lesson = current_library().lesson("lesson-0-1")
    question = next(question for question in lesson.page("en").questions if question.kind == "one")
    options = itertools.cycle(question.options)
    return lambda: answer_question(user, lesson, question, [next(options).id], language="en", now=timezone.now())


def _measure(rounds: int) -> dict:
    from academy.accounts.models import User
    from academy.accounts.roles import learners

    application, admin, learner = WSGIHandler(), *(Client(headers={"Host": "localhost"}) for _ in range(2))
    admin.force_login(User.objects.get(is_superuser=True))
    learner.force_login(learners().latest("pk"))
    page = _fetcher(application, learner, learner.get("/en/l/lesson-0-1/").url)
    found = {"page": _milliseconds(page, 200)}
    for name, path in _reports().items():
        found[name] = _beside(page, _fetcher(application, admin, f"/en/reports/{path}"), rounds)
    for path in _EXPORTS:
        found[path] = _peak_kilobytes(_fetcher(application, admin, f"/en/reports/{path}"))
    found["answer"] = _beside(page, _answering(learners().earliest("pk")), rounds)
    return found


def _print(small: dict, large: dict) -> bool:
    """Returns whether every report met its targets."""
    print(f"A lesson page: {small['page']:.2f} ms with a tenth of the data, and {large['page']:.2f} ms with all.")
    print(f"{'':22}{'queries':>9}{'ms':>6}{'× page':>8}{'growth':>8}")
    met = True
    for name in [*_reports(), "answer"]:
        few, many = small[name], large[name]
        growth = many.pages / few.pages
        missed = name != "answer" and (few.queries != many.queries or many.pages > _TARGET or growth > 10)
        met &= not missed
        print(f"{name:22}{few.queries:5} {many.queries:3}{many.ms:6.0f}{many.pages:8.0f}{growth:7.1f}×", "!" * missed)
    print(f"! misses a target: the same queries, at most {_TARGET} pages, and growth of at most 10, like the data's.\n")
    print(f"{'Export':60}{'file KB':>16}{'peak memory KB':>18}")
    for path in _EXPORTS:
        print(f"{path:60}{small[path][0]:8.0f}{large[path][0]:8.0f}{small[path][1]:10.0f}{large[path][1]:8.0f}")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--learners", type=int, default=10_000)
    parser.add_argument("--days", type=int, default=365, help="how long the site has had learners")
    parser.add_argument("--rounds", type=int, default=21)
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
        from academy.accounts.roles import learners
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
            add_learners(more, options.days, timezone.now())
            # The rows were inserted in bulk, and not by the actions that keep the summaries.
            started = time.perf_counter()
            call_command("recount", stdout=io.StringIO())
            print(f"Recounted in {time.perf_counter() - started:.0f} s: ", end="")
            if connection.vendor == "postgresql":
                # What autovacuum would have done while a real site grew.
                connection.cursor().execute("VACUUM ANALYZE")
            print(f"{learners().count()} learners, {Attempt.objects.count()} attempts", flush=True)
            results.append(_measure(options.rounds))
        raise SystemExit(0 if _print(*results) else 1)


if __name__ == "__main__":
    main()
