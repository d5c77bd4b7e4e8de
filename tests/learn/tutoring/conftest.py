import json
import re
from html import unescape

import pytest
from django.test import Client

from tests.tutor.fixtures import divide, model, verdicts  # noqa: F401


class Asker:
    """Somebody using the panel as its JavaScript does."""

    def __init__(self, user=None):
        self.client = Client()
        if user:
            self.client.force_login(user)

    def post(self, action, *, lesson="divide", language="en", **fields):
        return self.client.post(f"/{language}/l/{lesson}/tutor/{action}/", fields, HTTP_ACCEPT="text/event-stream")

    @staticmethod
    def events(response):
        chunks = (chunk.decode() for chunk in response.streaming_content)
        return (json.loads(chunk.removeprefix("data: ")) for chunk in chunks if chunk.startswith("data: "))

    def html(self, action, **fields):
        *_, last = self.events(self.post(action, **fields))
        assert last["done"]
        return last["turn"]

    def read(self, action, **fields):
        return " ".join(unescape(re.sub("<[^>]+>", "", self.html(action, **fields))).split())

    def ask(self, question, **fields):
        return self.read("ask", question=question, **fields)


@pytest.fixture
def asker(learner):
    return Asker(learner)


@pytest.fixture
def stranger(db):
    return Asker()
