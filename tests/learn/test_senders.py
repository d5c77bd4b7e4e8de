"""Every way of running code tells the sandbox whose it is."""

import pytest
from django.db import connection
from django.test import Client

from academy.sandbox import shared
from academy.sandbox.errors import SandboxBusyError
from academy.sandbox.senders import current_sender
from academy.site.requests import Delivery

pytestmark = pytest.mark.django_db

CHECK, RUN = "/en/workbench/divide/check/", "/en/workbench/divide/run/"
FIELDS = {"source": "pass", "entropy": 1, "epoch": 1_800_000_000, "question": "Why does my code fail?"}


class FullPool:
    def __init__(self):
        self.senders, self.held_a_connection = [], None

    def run(self, job, *, ticket=None):
        self.senders.append(current_sender())
        self.held_a_connection = connection.connection is not None
        raise SandboxBusyError


@pytest.fixture(autouse=True)
def full_pool(monkeypatch):
    monkeypatch.setattr(shared, "_pool", pool := FullPool())
    return pool


def post(client, path, **extra):
    accepted = "text/event-stream" if "tutor" in path else "application/json"
    response = client.post(path, FIELDS, HTTP_ACCEPT=accepted, **extra)
    response.getvalue()
    return response


def test_check_run_the_playground_and_the_tutor_count_as_one_learner_in_any_browser(learner, full_pool):
    for path in (CHECK, RUN, "/en/playground/turn/", "/en/l/divide/tutor/ask/"):
        (client := Client()).force_login(learner)
        post(client, path)
    assert [sender.learner for sender in full_pool.senders] == [f"user {learner.pk}"] * 4
    assert current_sender() is None


@pytest.mark.parametrize("path", [CHECK, RUN, "/en/playground/turn/"])
def test_a_full_queue_says_when_to_try_again(client, path):
    response = post(client, path)
    assert response["Retry-After"] == "2"
    assert response.status_code == 503 or response.json()["busy"]


def test_a_first_check_belongs_to_the_guest_that_it_makes(client, full_pool):
    post(client, CHECK, REMOTE_ADDR="192.0.2.7")
    post(client, RUN, REMOTE_ADDR="192.0.2.7")
    first, second = full_pool.senders
    assert (first.learner, first.address) == (second.learner, "192.0.2.7")


def test_readers_at_one_address_are_told_apart_by_their_cookies(full_pool):
    for letter in "aab":
        (client := Client()).cookies["csrftoken"] = letter * 32
        post(client, RUN)
    first, again, other = (sender.learner for sender in full_pool.senders)
    assert first == again != other


def test_a_sender_has_gone_once_their_connection_closes(client, full_pool):
    request = post(client, RUN).wsgi_request
    request.delivery = Delivery()
    (sender,) = full_pool.senders
    assert not sender.has_gone()
    request.delivery.gone.set()
    assert sender.has_gone()


@pytest.mark.cluster
@pytest.mark.django_db(transaction=True)
def test_a_check_holds_no_database_connection_while_it_waits(client, full_pool):
    assert post(client, CHECK).json()["status"] == "unavailable"
    assert full_pool.held_a_connection is False
