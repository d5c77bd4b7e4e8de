"""The real server, on loopback."""

import json
import re
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
import requests
from django.core.management import CommandError, call_command

from academy.grading.wire import request_line
from scripts.lib.nodes import academy, serving, site_environment
from scripts.lib.visitors import Visitor
from tests.site.support import LESSONS, exercise_file, has_ended, sandboxes_paused, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def env(tmp_path, lessons_dir):
    # Pausing a server's sandboxes holds its Checks only if it cannot make others.
    sandboxes = {"ACADEMY_SANDBOXES": "2", "ACADEMY_SANDBOX_FORK": "0"}
    return site_environment(tmp_path / "data", ACADEMY_LESSONS_DIR=str(lessons_dir), **sandboxes)


@pytest.fixture
def node(env, tmp_path):
    with serving(env, tmp_path / "log") as node:
        yield node


def _count(tmp_path, table):
    with closing(sqlite3.connect(tmp_path / "data" / "academy.sqlite3")) as database:
        return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def _refuses_connections(node):
    try:
        socket.create_connection(node.address).close()
    except ConnectionError:
        return True
    return False


def test_a_new_site_serves_pages_and_files_and_is_restored_while_it_does(node, env, tmp_path):
    visitor = Visitor(node.url)
    page = visitor.get("/en/l/divide/")
    assert page.headers["Content-Encoding"] == "gzip"
    style_sheet = visitor.get(re.search(r'"(/static/\w{12}/css/site\.css)"', page.text)[1])
    assert "immutable" in style_sheet.headers["Cache-Control"]
    assert style_sheet.headers["Content-Encoding"] in ("br", "gzip")
    assert requests.get(f"{node.url}/en/", headers={"Host": "other.example"}, timeout=60).status_code == 400
    wait_until(lambda: node.url in node.log.read_text())

    visitor.save_draft("divide", "# before")
    assert academy("backup", tmp_path / "site.zip", env=env).returncode == 0
    visitor.save_draft("divide", "# after")
    assert academy("restore", tmp_path / "site.zip", env=env).returncode == 0
    assert visitor.draft("divide") == "# before"

    logged = [json.loads(line) for line in node.log.read_text().splitlines() if line.startswith("{")]
    assert [entry["logger"] for entry in logged] == ["django.security.DisallowedHost"]


def test_thirty_waiting_checks_hold_up_no_page_and_all_finish_at_shutdown(node, tmp_path):
    solution, family = exercise_file("divide", "solution"), node.family()
    with ThreadPoolExecutor(30) as threads:
        with sandboxes_paused(node):
            checks = [threads.submit(Visitor(node.url).check, "divide", solution) for _ in range(30)]
            wait_until(lambda: _count(tmp_path, "progress_draft") == 30)
            assert "Dividing by zero" in Visitor(node.url).get("/en/l/divide/").text
            node.process.terminate()
            wait_until(lambda: _refuses_connections(node))
            assert not any(check.done() for check in checks)
        assert [check.result() for check in checks] == ["passed"] * 30

    assert node.process.wait() == 0
    assert _count(tmp_path, "progress_attempt") == 30
    wait_until(lambda: all(map(has_ended, family)))


def test_slow_and_greedy_mcp_clients_hold_up_no_page(node):
    head = b"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: 999\r\n\r\n{"
    call = request_line("tools/call", {"name": "check_up", "arguments": {"source": "while True: pass"}})
    headers = {"Content-Type": "application/json", "Accept": "application/json", "MCP-Protocol-Version": "2026-07-28"}
    headers |= {"Mcp-Method": "tools/call", "Mcp-Name": "check_up"}
    with ExitStack() as stack, ThreadPoolExecutor(100) as threads, sandboxes_paused(node):
        for _ in range(200):
            stack.enter_context(socket.create_connection(node.address)).sendall(head)
        calls = [threads.submit(requests.post, f"{node.url}/mcp", call, headers=headers) for _ in range(100)]
        # One runs and one waits. The rest are turned away, and so hold no thread.
        wait_until(lambda: sum(each.done() for each in calls) >= 98)
        assert "Dividing by zero" in Visitor(node.url).get("/en/l/divide/").text
        assert {each.result().json()["result"]["isError"] for each in calls if each.done()} == {True}
        node.process.kill()


def test_nothing_outlives_a_killed_server(node, tmp_path):
    family = node.family()
    with ThreadPoolExecutor() as threads:
        check = threads.submit(Visitor(node.url).check, "divide", "while True: pass")
        wait_until(lambda: _count(tmp_path, "progress_draft") == 1)
        node.process.kill()
        assert isinstance(check.exception(), requests.ConnectionError)
    wait_until(lambda: all(map(has_ended, family)))


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as other, pytest.raises(CommandError, match="Choose another"):
        call_command("serve", port=other.getsockname()[1])


def test_an_impossible_port_is_refused():
    with pytest.raises(CommandError, match="between 1 and 65535"):
        call_command("serve", port=70000)


def test_a_missing_lessons_folder_is_named(tmp_path):
    env = site_environment(tmp_path, ACADEMY_LESSONS_DIR=str(LESSONS / "mistyped"))
    with serving(env, tmp_path / "log", wait=False) as node:
        assert node.process.wait() == 2
    assert "ACADEMY_LESSONS_DIR" in node.log.read_text()
