"""The tests role: run the learner's test file with pytest. Only this role imports this module."""

import ast
import json
import os
from collections.abc import Generator
from typing import Any

import anyio.pytest_plugin
import pytest
from _pytest.assertion import rewrite

from . import faults, host, undo

_LONGEST_MESSAGE = 600
_UNUSED_PLUGINS = (
    *("cacheprovider", "debugging", "doctest", "faulthandler", "junitxml", "legacypath", "pastebin"),
    *("setuponly", "setupplan", "stepwise", "terminalprogress", "threadexception", "unraisableexception"),
)
_OPTIONS = (
    *("--capture=no", "--tb=no", "--no-header", "--no-summary", "--noconftest", "--import-mode=importlib"),
    *(f"--rootdir={faults.APP}", f"--config-file={os.devnull}", "--disable-plugin-autoload"),
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
)


class _Reporter:
    """A pytest plugin that records one event for each test."""

    def __init__(self) -> None:
        self._outcome, self._message = "passed", ""
        self._line: int | None = None

    @pytest.fixture(scope="session")
    def anyio_backend(self) -> str:
        """Unlike anyio's own fixture, this one does not add "[asyncio]" to every test's name."""
        return "asyncio"

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # Its summary would be mistaken for the learner's own output.
        terminal = config.pluginmanager.get_plugin("terminalreporter")
        assert terminal
        terminal._tw._file = _Discard()

    def pytest_exception_interact(self, call: pytest.CallInfo[object], report: object) -> None:
        if isinstance(report, pytest.CollectReport) and call.excinfo:
            error = call.excinfo.value
            is_wrapped = isinstance(error, pytest.Collector.CollectError) and error.__cause__
            faults.report(error.__cause__ if is_wrapped and error.__cause__ else error, fatal=True)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        error = faults.unwrap(call.excinfo.value) if call.excinfo else None
        if call.excinfo:
            # Laying out a traceback that nobody reads is the slowest part of a failing test.
            vars(item).update(repr_failure=_no_traceback, _repr_failure_py=_no_traceback)
        report = yield
        if call.when == "setup":
            self._outcome, self._message, self._line = "passed", "", None
        if not report.passed and self._outcome == "passed":
            self._outcome = "error" if report.failed and call.when != "call" else report.outcome
            self._message = _message_of(error) if error else str(report.longrepr)
            self._line = faults.line_of(error) if error else None
        if call.when == "teardown":
            name = item.nodeid.partition("::")[2]
            result = {"name": name, "outcome": self._outcome, "message": self._message[:_LONGEST_MESSAGE]}
            host.emit("test", json.dumps(result, ensure_ascii=False), line=self._line)
        return report


class _Discard:
    def write(self, text: str) -> None:
        pass

    def flush(self) -> None:
        pass


def _no_traceback(*args: object, **kwargs: object) -> str:
    return ""


def _message_of(error: BaseException) -> str:
    if isinstance(error, pytest.FixtureLookupError):
        return f"fixture {error.argname!r} not found"
    return faults.describe(error).removeprefix("AssertionError: ")


def _rewrite_test_file(tree: ast.Module, source: bytes, *args: Any) -> None:
    """pytest compiles a test file itself, so this is where its patches are made undoable."""
    _rewrite_asserts(tree, source, *args)
    if undo.may_patch(source.decode(errors="replace")):
        undo.rewrite(tree)


_rewrite_asserts, vars(rewrite)["rewrite_asserts"] = rewrite.rewrite_asserts, _rewrite_test_file


def run(file_name: str, plan: object) -> str:
    status = pytest.main([*_OPTIONS, file_name], plugins=[anyio.pytest_plugin, _Reporter()])
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        host.emit("error", f"RuntimeError: pytest stopped with {pytest.ExitCode(status).name}", fatal=True)
    return "finished"
