import pytest

from tests.learn.workbench.support import Bench, without_runtime


@pytest.fixture
def browser_context_args(browser_context_args, live_server):
    # A service worker would answer requests before a test could intercept them.
    return browser_context_args | {"base_url": live_server.url, "service_workers": "block"}


@pytest.fixture
def bench(page):
    errors = []
    without_runtime(page.context)
    page.on("pageerror", lambda error: errors.append(error))
    yield Bench(page)
    assert not errors
