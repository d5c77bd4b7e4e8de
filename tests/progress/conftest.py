from types import SimpleNamespace

import pytest

from tests.progress.support import verdict_for


@pytest.fixture(autouse=True)
def grader(request, monkeypatch):
    """Stands in for the sandbox, unless the test asks for the real pool. A test may replace `judge`."""
    fake = SimpleNamespace(judge=verdict_for, sources=[])

    def grade(files, source, *, ticket=None):
        fake.sources.append(source)
        return fake.judge(source)

    if "pool" not in request.fixturenames:
        monkeypatch.setattr("academy.progress.grader.grade", grade)
    return fake
