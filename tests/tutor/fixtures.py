"""Fixtures that the tutor's tests share with those of its pages."""

import pytest

from tests.tutor.model_server import KEY, ModelServer


@pytest.fixture
def model(settings):
    """A local model server, which the site is set to use."""
    with ModelServer() as server:
        settings.LLM_BASE_URL, settings.LLM_MODEL, settings.LLM_API_KEY = server.url, "test-model", KEY
        yield server
