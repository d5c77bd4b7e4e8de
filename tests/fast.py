"""`--fast`: only the tests that start no sandbox, browser or other process."""

import platform
import subprocess

import pytest

_SLOW_FIXTURES = {"browser", "pool"}
_SLOW_MARKERS = {"browser", "cluster"}


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="leave out the tests that start a process")


def pytest_configure(config):
    if config.option.fast:
        chosen = config.option.markexpr
        config.option.markexpr = f"({chosen}) and not slow" if chosen else "not slow"


@pytest.fixture(autouse=True, scope="session")
def _no_processes_when_fast(pytestconfig):
    """A test that lacks its marker fails, so that the fast set stays fast."""

    def refuse(process, args, *more, **options):
        pytest.fail(f"This test starts {args}. Mark it `slow`, or have it use the `pool` fixture.")

    platform.platform()  # The openai client asks for this, which runs `uname` once and remembers it.
    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.option.fast:
            patch.setattr(subprocess.Popen, "__init__", refuse)
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _SLOW_FIXTURES & set(item.fixturenames) or _SLOW_MARKERS & {marker.name for marker in item.iter_markers()}:
            item.add_marker("slow")
