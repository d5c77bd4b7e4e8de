"""Two servers that share only PostgreSQL and Redis."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
import requests

from scripts.lib.nodes import serving, site_environment
from scripts.lib.visitors import Visitor
from tests.site.support import LESSONS, exercise_file, has_ended, sandboxes_paused, wait_until

pytestmark = pytest.mark.cluster


@pytest.fixture
def nodes(database_url, tmp_path):
    shared = {
        "DATABASE_URL": database_url,
        "REDIS_URL": os.environ["TEST_REDIS_URL"],
        "ACADEMY_LESSONS_DIR": str(LESSONS),
        "ACADEMY_SANDBOXES": "1",
        "ACADEMY_SANDBOX_FORK": "0",
    }
    with ExitStack() as stack:
        # Started together, so that they race to migrate and to make the secret key.
        nodes = [
            stack.enter_context(
                serving(site_environment(tmp_path / name, **shared), tmp_path / f"{name}.log", wait=False)
            )
            for name in ("first", "second")
        ]
        for node in nodes:
            node.wait_until_healthy()
        yield nodes


def test_a_learner_loses_nothing_and_gains_nothing_twice_when_a_node_dies(nodes, database_url):
    def rows(query):
        with psycopg.connect(database_url) as database:
            return database.execute(query).fetchall()

    first, second = nodes
    solution = exercise_file("withdraw", "solution")
    here, there = Visitor(first.url), Visitor(second.url)
    there.session.cookies = here.session.cookies

    here.save_draft("divide", "# borrador ñ")
    assert there.draft("divide") == "# borrador ñ"
    assert there.check("divide", exercise_file("divide", "starter")) == "failed"
    there.sign_up("ana@example.com")
    assert here.draft("divide") == exercise_file("divide", "starter")

    with ThreadPoolExecutor() as threads:
        # A double click that the load balancer splits between the nodes.
        clicks = [
            threads.submit(each.check, "divide", exercise_file("divide", "solution"), key="a") for each in (here, there)
        ]
        assert [click.result() for click in clicks] == ["passed", "passed"]

        wait_until(first.sandboxes)
        family = first.family()
        with sandboxes_paused(first):
            cut_short = threads.submit(here.check, "withdraw", solution, key="b")
            wait_until(lambda: there.draft("withdraw") == solution)
            first.process.kill()
            assert isinstance(cut_short.exception(), requests.ConnectionError)
    wait_until(lambda: all(map(has_ended, family)))

    assert there.check("withdraw", solution, key="b") == "passed"
    earned = rows("SELECT lesson_id, reason, amount FROM progress_xpaward ORDER BY id")
    assert there.check("withdraw", solution, key="b") == "passed"

    assert rows("SELECT lesson_id, reason, amount FROM progress_xpaward ORDER BY id") == earned
    assert [lesson for lesson, reason, _amount in earned if reason == "pass"] == ["divide", "withdraw"]
    attempts = rows("SELECT lesson_id, passed FROM progress_attempt ORDER BY id")
    assert attempts == [("divide", False), ("divide", True), ("withdraw", True)]
    assert rows("SELECT DISTINCT email FROM progress_attempt JOIN accounts_user u ON u.id = user_id") == [
        ("ana@example.com",)
    ]
