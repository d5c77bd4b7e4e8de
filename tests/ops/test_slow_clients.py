"""Clients that stall, stop short or send too much, against the real server with no proxy in front."""

import socket
import time
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest
import requests

from scripts.lib.nodes import serving, site_environment
from scripts.lib.visitors import Visitor
from tests.site.support import LESSONS, has_ended, wait_until

pytestmark = pytest.mark.slow

DRAFT = "/en/drafts/divide/"


def _serving(folder, **variables):
    small = {"ACADEMY_SANDBOXES": "1", "ACADEMY_CHECK_QUEUE": "1", "ACADEMY_SANDBOX_FORK": "0"}
    env = site_environment(folder / "data", ACADEMY_LESSONS_DIR=str(LESSONS), **small, **variables)
    return serving(env, folder / "log")


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with _serving(tmp_path_factory.mktemp("impatient"), ACADEMY_CLIENT_TIMEOUT="2") as node:
        yield node


@pytest.fixture
def visitor(node):
    visitor = Visitor(node.url)
    visitor.save_draft("divide", "# whole")
    return visitor


def _ask(node, line, *headers):
    connection = socket.create_connection(node.address, timeout=60)
    connection.sendall("\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode("latin-1"))
    return connection


def _start_saving(node, visitor, *headers):
    cookies = visitor.session.cookies
    return _ask(
        node,
        f"POST {DRAFT}",
        f"Cookie: {'; '.join(f'{name}={value}' for name, value in cookies.items())}",
        f"X-CSRFToken: {cookies['csrftoken']}",
        "Content-Type: application/x-www-form-urlencoded",
        *headers,
    )


def _status(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status


@pytest.mark.parametrize(
    ("header", "part"),
    [
        ("Content-Length: 500", b"version=1&source=def"),
        ("Transfer-Encoding: chunked", b"14\r\nversion=1&source=def\r\n"),
    ],
)
def test_half_a_draft_replaces_nothing(node, visitor, header, part):
    with _start_saving(node, visitor, header) as connection:
        connection.sendall(part)
        connection.shutdown(socket.SHUT_WR)
        assert _status(connection) == 400
    assert visitor.draft("divide") == "# whole"


def test_a_chunked_form_is_read(node, visitor):
    with _start_saving(node, visitor, "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"a\r\nversion=1&\r\na\r\nsource=new\r\n0\r\n\r\n")
        assert _status(connection) == 200
    assert visitor.draft("divide") == "new"


def test_a_large_body_is_refused_before_it_is_asked_for(node, visitor):
    with _start_saving(node, visitor, "Content-Length: 300000000", "Expect: 100-continue") as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_a_large_body_of_no_declared_length_is_refused_at_the_limit(node, visitor):
    size = 2_621_441
    with _start_saving(node, visitor, "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"%x\r\n" % 300_000_000 + b"a" * size)
        assert _status(connection) == 413


def test_a_trickle_runs_out_of_time(node, visitor):
    with _start_saving(node, visitor, "Content-Length: 500") as connection:
        connection.settimeout(0.3)
        for _ in range(200):
            connection.sendall(b"a")
            try:
                assert connection.recv(12) == b"HTTP/1.1 408"
                return
            except TimeoutError:
                continue
    pytest.fail("The server was still waiting after a minute.")


def test_a_slow_link_may_take_longer_than_the_timeout(node, visitor):
    pieces = [b"version=1&source=", *[b"a" * 4096] * 12]
    with _start_saving(node, visitor, f"Content-Length: {sum(map(len, pieces))}") as connection:
        for piece in pieces:
            time.sleep(0.25)
            connection.sendall(piece)
        assert _status(connection) == 200


@pytest.mark.parametrize("header", ["Content-Type: text/html;a*=bogus''%ff", "Accept: text/html;a*=bogus''%ff"])
def test_a_header_that_cannot_be_decoded_is_the_clients_fault(node, header):
    with _ask(node, "GET /en/", header) as connection:
        assert _status(connection) == 400


def test_stalled_clients_hold_up_neither_pages_nor_stopping(tmp_path):
    with _serving(tmp_path, ACADEMY_CLIENT_TIMEOUT="600") as node, ExitStack() as stalled:
        worker = Visitor(node.url).get("/runtime/").json()["worker"]
        for _ in range(500):
            stalled.enter_context(_ask(node, f"POST {DRAFT}", "Content-Length: 500")).sendall(b"source=")
        for _ in range(20):
            download = stalled.enter_context(_ask(node, f"GET {worker.replace('worker.mjs', 'pyodide.asm.wasm')}"))
            assert download.recv(12) == b"HTTP/1.1 200"
        stalled.enter_context(socket.create_connection(node.address)).sendall(b"GET /en/ HT")

        assert "Dividing by zero" in requests.get(f"{node.url}/en/l/divide/", timeout=30).text
        assert requests.get(f"{node.url}/healthz", timeout=30).ok

        family = node.family()
        node.process.terminate()
        assert node.process.wait(20) == 0
        wait_until(lambda: all(map(has_ended, family)))
