"""The address in a link that is printed for someone else."""

import io

import pytest
from django.core.management import call_command

from academy.site import origin

CLASSROOM = "http://192.0.2.7:8000"


@pytest.fixture(autouse=True)
def _own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.ALLOWED_HOSTS = ["*"]


@pytest.mark.parametrize(
    ("served", "host", "peer", "expected"),
    [
        (CLASSROOM, "127.0.0.1:8000", "127.0.0.1", CLASSROOM),
        (CLASSROOM, "localhost:8000", "::1", CLASSROOM),
        (CLASSROOM, "aula.local:8000", "192.0.2.8", "http://aula.local:8000"),
        # A container's port, published on its host's loopback.
        (CLASSROOM, "localhost:9000", "198.51.100.1", "http://localhost:9000"),
        ("http://127.0.0.1:8000", "localhost:8000", "127.0.0.1", "http://localhost:8000"),
    ],
)
def test_a_link_leads_others_to_the_server(rf, served, host, peer, expected):
    with origin.recorded(served):
        assert origin.origin_of(rf.get("/", HTTP_HOST=host, REMOTE_ADDR=peer)) == expected


def test_the_public_address_comes_first(rf, settings):
    settings.PUBLIC_URL = "https://academy.example.org"
    with origin.recorded(CLASSROOM):
        assert origin.origin_of(rf.get("/", HTTP_HOST="localhost")) == origin.site_origin() == settings.PUBLIC_URL


@pytest.mark.django_db
def test_a_command_prints_the_address_of_the_running_server():
    output = io.StringIO()
    with origin.recorded(CLASSROOM):
        call_command("grant", "ana@example.com", "admin", stdout=output)
    assert f"{CLASSROOM}/en/" in output.getvalue()
    assert origin.site_origin() == "http://127.0.0.1:8000"
