"""The real server, while its own PostgreSQL, Redis or disk fails and comes back."""

import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import psutil
import pytest
import requests

from scripts.lib import services
from scripts.lib.nodes import serving, site_environment
from scripts.lib.visitors import PASSWORD, Visitor
from tests.site.support import LESSONS, exercise_file, wait_until

pytestmark = pytest.mark.slow

LESSON = "/en/l/divide/"


def _serving(folder, **variables):
    small = {"ACADEMY_LESSONS_DIR": str(LESSONS), "ACADEMY_SANDBOXES": "1", "ACADEMY_SANDBOX_FORK": "0"}
    return serving(site_environment(folder / "data", **small, **variables), folder / "log")


def _health(node):
    response = requests.get(f"{node.url}/healthz", timeout=60)
    return response.status_code, {part: state for part, state in response.json().items() if state != "ok"}


def _refusal(action, *arguments):
    with pytest.raises(requests.HTTPError) as raised:
        action(*arguments)
    return raised.value.response


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with ExitStack() as stack:
        database = stack.enter_context(services.postgresql_service())
        redis = stack.enter_context(services.redis_service())
        urls = {"DATABASE_URL": database.url, "REDIS_URL": redis.url}
        # A node may have to start in the middle of an outage.
        with redis.stopped():
            node = stack.enter_context(_serving(tmp_path_factory.mktemp("site"), ACADEMY_GUESTS_PER_HOUR="2", **urls))
        yield SimpleNamespace(node=node, database=database, redis=redis)


@pytest.mark.cluster
def test_without_redis_work_goes_on_within_local_limits(site):
    node, visitor = site.node, Visitor(site.node.url)
    wait_until(lambda: _health(node) == (200, {}))
    with site.redis.stopped():
        assert visitor.check("divide", exercise_file("divide", "solution")) == "passed"
        visitor.sign_up("ana@example.com")
        assert Visitor(node.url).post("/en/accounts/login/", {"login": "ana@example.com", "password": PASSWORD}).history

        Visitor(node.url).save_draft("divide", "# the second guest")
        assert _refusal(Visitor(node.url).save_draft, "divide", "# the third").status_code == 429
        assert _health(node) == (200, {"status": "degraded", "cache": "down"})
    wait_until(lambda: _health(node) == (200, {}))


@pytest.mark.cluster
def test_a_redis_that_hangs_is_given_up_on(site):
    wait_until(lambda: _health(site.node) == (200, {}))
    redis = psutil.Process(site.redis.process.pid)
    redis.suspend()
    try:
        Visitor(site.node.url).sign_up("cai@example.com")
        assert _health(site.node) == (200, {"status": "degraded", "cache": "down"})
    finally:
        redis.resume()


@pytest.mark.cluster
def test_the_first_request_after_postgresql_returns_works(site):
    node, visitor = site.node, Visitor(site.node.url)
    visitor.sign_up("bru@example.com")
    visitor.save_draft("divide", "# before")
    with ThreadPoolExecutor(10) as threads:  # Fills the pool with connections that will all be dead.
        list(threads.map(visitor.get, [LESSON] * 30))

    with site.database.stopped():
        pass
    assert visitor.draft("divide") == "# before"

    with site.database.stopped():
        for _ in range(3):
            refusal = _refusal(visitor.save_draft, "divide", "# during")
            assert (refusal.status_code, "database is not answering" in refusal.text) == (503, True)
        assert _health(node)[0] == 503
        assert "Dividing by zero" in Visitor(node.url).get(LESSON).text
    assert visitor.draft("divide") == "# before"
    visitor.save_draft("divide", "# after")
    assert "couldn't get a connection" not in node.log.read_text()


@contextmanager
def _no_room(process):
    """Makes every write to a file fail, as on a full disk, which only root could arrange."""
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, before)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit the files of another process")
def test_on_a_full_disk_reading_works_and_writing_says_why_not(tmp_path):
    with _serving(tmp_path) as node:
        visitor = Visitor(node.url)
        visitor.save_draft("divide", "# before")
        with closing(sqlite3.connect(tmp_path / "data" / "academy.sqlite3")) as database, database:
            database.execute("UPDATE accounts_user SET last_seen = datetime('now', '-1 day')")

        with _no_room(node.worker()):
            assert _health(node) == (503, {"status": "down", "disk": "down"})
            assert "# before" in visitor.get(LESSON).text
            for page in ("/en/", "/en/review/", "/en/accounts/login/"):
                visitor.get(page)
            for refusal in (
                _refusal(visitor.save_draft, "divide", "# during"),
                _refusal(visitor.save_draft, "divide", "#" * 200_000),
                _refusal(visitor.check, "divide", "# during"),
                _refusal(Visitor(node.url).sign_up, "ana@example.com"),
            ):
                assert (refusal.status_code, "disk is full" in refusal.text) == (503, True)

        assert visitor.check("divide", exercise_file("divide", "solution")) == "passed"
        wait_until(lambda: _health(node) == (200, {}))
