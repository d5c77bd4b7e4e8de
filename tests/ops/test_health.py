from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection

from academy.ops import health
from academy.site import errors

pytestmark = pytest.mark.django_db


@pytest.fixture
def sandbox(monkeypatch):
    stand_in = SimpleNamespace(healthy=lambda: True)
    monkeypatch.setattr(health, "shared_pool", lambda: stand_in)
    monkeypatch.setattr(errors, "_disk_failed_until", 0)
    return stand_in


def test_a_load_balancer_is_answered_whatever_host_and_scheme_it_uses(client, sandbox, settings):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get("/healthz", headers={"Host": "node-1.internal"})
    assert response.status_code == 200
    assert response.json() == {"status": "ok", "database": "ok", "cache": "ok", "sandbox": "ok"}
    assert "no-store" in response["Cache-Control"]


def test_a_dead_sandbox_makes_the_node_unhealthy(client, sandbox):
    sandbox.healthy = lambda: False
    response = client.get("/healthz")
    assert (response.status_code, response.json()["sandbox"], response.json()["database"]) == (503, "down", "ok")


def test_a_dead_database_is_named_but_not_described(client, sandbox):
    def refuse(*arguments):
        raise OperationalError("no route to db.internal")

    with connection.execute_wrapper(refuse):
        response = client.get("/healthz")
    assert (response.status_code, response.json()["database"]) == (503, "down")
    assert "db.internal" not in response.text


def test_only_reading_is_allowed(client):
    assert client.post("/healthz").status_code == 405


def test_a_node_with_no_lessons_is_unhealthy(client, sandbox, settings, tmp_path):
    settings.LESSONS_DIR = tmp_path
    response = client.get("/healthz")
    assert (response.status_code, response.json()["lessons"]) == (503, "down")


def test_a_node_that_cannot_write_in_its_data_folder_is_unhealthy(client, sandbox, settings, tmp_path):
    settings.DATA_DIR = tmp_path / "unmounted"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["disk"]) == (503, "down")
