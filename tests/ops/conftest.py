import os
import secrets

import psycopg
import pytest

from tests.tutor.fixtures import model  # noqa: F401


@pytest.fixture
def database_url():
    """An empty database on the PostgreSQL of scripts/services."""
    server, name = os.environ["TEST_DATABASE_URL"], f"nodes_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield f"{server.rpartition('/')[0]}/{name}"
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
