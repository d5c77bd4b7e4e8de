"""The cast of users, the sandbox pool and the browser, for every test."""

import asyncio
import os
import shutil

import pytest
from django.contrib.auth import get_user_model
from django.core.cache import cache
from django.utils import translation

pytest_plugins = ["tests.fast"]

PASSWORD = "correct-horse-battery"
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_REPORT_CSP_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) =>
  console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI} ${event.sourceFile}`));
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
            item.add_marker("database")
        if item.get_closest_marker("cluster") and not os.environ.get("TEST_REDIS_URL"):
            item.add_marker(pytest.mark.skip(reason="needs PostgreSQL and Redis: scripts/services scripts/test"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Playwright leaves its event loop marked as running in this thread, where /mcp could then start none.

    It is hidden around a test's fixtures too, because Django keeps another database connection where a loop runs.
    """
    if "playwright" in item.fixturenames:
        return (yield)
    loop = asyncio._get_running_loop()
    asyncio._set_running_loop(None)
    try:
        return (yield)
    finally:
        asyncio._set_running_loop(loop)


@pytest.fixture(autouse=True)
def _no_state_between_tests():
    yield
    cache.clear()
    translation.deactivate()


def _account(name, **fields):
    user = get_user_model()(email=f"{name}@example.com", display_name=name.title(), **fields)
    user.set_password(PASSWORD)
    user.save()
    return user


@pytest.fixture
def guest(db):
    return get_user_model().objects.create_guest()


@pytest.fixture
def learner(db):
    return _account("learner")


@pytest.fixture
def author(db):
    return _account("author", is_author=True)


@pytest.fixture
def admin(db):
    return _account("admin", is_staff=True, is_superuser=True)


@pytest.fixture
def lessons_dir(settings, tmp_path):
    """A copy of the fixture courses that the site serves and the test may change."""
    settings.LESSONS_DIR = shutil.copytree(settings.LESSONS_DIR, tmp_path / "lessons")
    return settings.LESSONS_DIR


@pytest.fixture(scope="session")
def pool():
    """The pool that the site itself uses, so that a test run keeps one set of sandboxes."""
    from django.conf import settings

    from academy.sandbox.runtime import ensure_runtime
    from academy.sandbox.shared import shared_pool

    ensure_runtime(settings.CACHE_DIR)
    return shared_pool()


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    """The system's Chromium if there is one, and otherwise the one that Playwright installed."""
    executable = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    return {**browser_type_launch_args, "executable_path": executable, "args": quiet}


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args):
    """The service worker would fetch the whole offline shell for each test. Those that need it ask for it."""
    return {**browser_context_args, "service_workers": "block"}


@pytest.fixture
def page(context):
    """A page that fails its test if the Content-Security-Policy blocked anything."""
    from playwright.sync_api import expect

    violations = []
    context.add_init_script(_REPORT_CSP_VIOLATIONS)
    context.on("console", lambda line: violations.append(line.text) if "CSP violation" in line.text else None)
    expect.set_options(timeout=30_000)
    yield context.new_page()
    assert not violations


@pytest.fixture(scope="session")
def assert_accessible():
    from axe_playwright_python.sync_playwright import Axe

    def check(page):
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()

    return check
