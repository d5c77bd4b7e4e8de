import io
import json

import pytest
from django.core.management import call_command

from academy.authoring.lint.runner import Runner


@pytest.fixture(scope="session")
def runner(pool):
    """One for all tests, so that each program runs once."""
    return Runner(lambda: pool)


@pytest.fixture
def command():
    """Run a command, and return its exit status, output and errors."""

    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err)
        except SystemExit as stop:
            status = stop.code
        else:
            status = 0
        return status, json.loads(out.getvalue()) if "--json" in arguments else out.getvalue(), err.getvalue()

    return run
