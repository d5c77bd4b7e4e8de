"""Fixtures that the tutor's tests share with those of its pages."""

from uuid import uuid4

import pytest
from django.utils import timezone

from academy.content.library import current_library
from academy.grading import service
from academy.progress.checks import check_attempt
from tests.tutor.model_server import KEY, ModelServer

_verdicts = {}


@pytest.fixture
def model(settings):
    """A local model server, which the site is set to use."""
    with ModelServer() as server:
        settings.LLM_BASE_URL, settings.LLM_MODEL, settings.LLM_API_KEY = server.url, "test-model", KEY
        yield server


@pytest.fixture
def divide():
    return current_library().lesson("divide")


@pytest.fixture
def verdicts(pool, monkeypatch):
    """Real verdicts, of which each is computed once in a test run. The value lists the sources that were asked for."""
    asked = []

    def remembering(grade):
        def graded(exercise, source, **options):
            asked.append(source)
            key = (grade, exercise.files.digest, source)
            if key not in _verdicts:
                _verdicts[key] = grade(exercise, source, **options)
            return _verdicts[key]

        return graded

    monkeypatch.setattr(service, "check", remembering(service.check))
    monkeypatch.setattr(service, "run_visible", remembering(service.run_visible))
    return asked


def check(user, lesson, source):
    return check_attempt(user, lesson, source, language="en", key=uuid4().hex, ticket=None, now=timezone.now())


def divide_with(body):
    """The fixture course's calculator, with that body in its tool."""
    head, _, _ = current_library().lesson("divide").exercise.starter.partition("    return")
    return head + "".join(f"    {line}\n" for line in body.splitlines())
