"""`academy wire --http` gives the replies that uvicorn gives on CPython."""

import http.client
import io
import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from tests.sandbox.helpers import HEADER, request

APP = Path(__file__).parents[1] / "fixtures" / "wire" / "web.py"
# uvicorn adds these about itself and the connection, and the SDK draws the last at random.
UNCOMPARED = ("date", "server", "transfer-encoding", "mcp-session-id")
JSON = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}


def plain(method, path, body="", **headers):
    headers = {"Host": "localhost:8000"} | {name.replace("_", "-"): value for name, value in headers.items()}
    return {"method": method, "path": path, "headers": headers, "body": body}


def bake(trays=0, *, path="/mcp", method="tools/call", body=None, **changes):
    message = json.loads(request(method, name="bake", arguments={"trays": trays}))
    message["params"]["_meta"]["progressToken"] = 1
    usual = JSON | {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method, "Mcp-Name": "bake"}
    line = plain("POST", path, json.dumps(message) if body is None else body, **usual | changes)
    return line | {"headers": {name: value for name, value in line["headers"].items() if value}}


def legacy(method, **params):
    return plain("POST", "/mcp", json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), **JSON)


# Each request, and the status that it should get.
CASES = [
    (bake(), 200),
    (bake(2), 200),
    (bake("many"), 200),
    (bake(method="no/such"), 404),
    (bake(body="{"), 400),
    (bake(body="[]"), 400),
    (bake(Mcp_Method=""), 400),
    (bake(Mcp_Name="other"), 400),
    (bake(MCP_Protocol_Version=""), 400),
    (bake(Accept="text/html"), 406),
    (bake(Content_Type="text/plain"), 400),
    (bake(Host="other.test"), 421),
    (bake(Origin="https://other.test"), 403),
    (bake(Origin="http://localhost:3000"), 200),
    (bake(path="/mcp/"), 307),
    (bake(path="/vault/mcp"), 401),
    (bake(path="/vault/mcp", Authorization="Bearer forged"), 401),
    (bake(path="/vault/mcp", Authorization="Bearer other"), 403),
    (bake(path="/vault/mcp", Authorization="Bearer read"), 200),
    (bake(path="/vault/mcp", Authorization=" Bearer read "), 200),
    (legacy("initialize", **HELLO), 200),
    (legacy("ping"), 400),
    (plain("GET", "/mcp", MCP_Protocol_Version="2026-07-28"), 405),
    (plain("DELETE", "/mcp", Mcp_Session_Id="gone"), 404),
    (plain("OPTIONS", "/mcp", Origin="http://localhost:3000", Access_Control_Request_Method="POST"), 200),
    (plain("GET", "/vault/.well-known/oauth-protected-resource/vault/mcp"), 200),
    (plain("POST", "/echo/a%20b%2F%C3%B1?x=%26&y", "ñ\u2028\n"), 200),
    (plain("GET", "/echo/", X_Forwarded_Proto="https", X_Forwarded_For="192.0.2.1, 192.0.2.2"), 200),
    (plain("HEAD", "/echo/"), 200),
    (plain("GET", "/crash"), 500),
    (plain("GET", "/silent"), 500),
    (plain("GET", "/nowhere"), 404),
]


def wire(file, lines, *options):
    out, err = io.StringIO(), io.StringIO()
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    call_command("wire", file, "--http", *options, stdin=io.StringIO(text), stdout=out, stderr=err)
    return [json.loads(line) for line in out.getvalue().splitlines()], err.getvalue()


@pytest.fixture
def uvicorn_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-B", "-m", "uvicorn", "web:app", "--http=h11", "--log-level=critical"]
        server = subprocess.Popen([*command, f"--fd={listener.fileno()}"], cwd=APP.parent, pass_fds=[listener.fileno()])
        try:
            yield listener.getsockname()[1]
        finally:
            server.kill()
            server.wait()


def ask_uvicorn(port, line):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
    try:
        connection.request(line["method"], line["path"], line["body"].encode(), line["headers"])
        response = connection.getresponse()
        headers = {name.lower(): response.getheader(name) for name in response.headers}
        return {"status": response.status, "headers": headers, "body": response.read().decode()}
    finally:
        connection.close()


def comparable(response):
    return response | {"headers": {name: text for name, text in response["headers"].items() if name not in UNCOMPARED}}


@pytest.mark.slow
def test_the_sandbox_and_uvicorn_agree(runtime, uvicorn_port):
    responses, _ = wire(APP, [line for line, _ in CASES])

    assert [response["status"] for response in responses] == [status for _, status in CASES]
    for (line, _), response in zip(CASES, responses, strict=True):
        assert comparable(response) == comparable(ask_uvicorn(uvicorn_port, line)), line


@pytest.mark.slow
def test_each_request_gets_one_line_in_its_turn_even_if_its_reply_has_no_end(runtime, tmp_path):
    (tmp_path / "mine.py").write_text(f"{HEADER}import time\n@mcp.tool()\ndef bake(trays: int):\n    time.sleep(trays)")
    listen = request("subscriptions/listen", notifications={"toolsListChanged": True})
    lines = [bake(5), "", bake(method="subscriptions/listen", body=listen), {"method": "get", "path": "/nowhere"}]

    responses, err = wire(tmp_path / "mine.py", lines, "--no-wait")

    assert [response["status"] for response in responses] == [200, 200, 404]
    assert "acknowledged" in responses[1]["body"]
    assert "The reply to POST /mcp had not ended after 10 s." in err


@pytest.mark.slow
def test_an_import_string_finds_the_file_by_its_own_name(runtime, tmp_path):
    (tmp_path / "main.py").write_text(
        f"{HEADER}import uvicorn\napp = mcp.streamable_http_app()\nuvicorn.run('main:app')"
    )

    responses, _ = wire(tmp_path / "main.py", [legacy("initialize", **HELLO)])

    assert [response["status"] for response in responses] == [200]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("GET /", "not one JSON object"),
        ({"method": "GET"}, "`path` must begin with a slash"),
        ({"method": 1, "path": "/"}, "`method` must be a word"),
        ({"method": "GET", "url": "/"}, "unknown member, `url`"),
        ({"method": "GET", "path": "/", "headers": ["a"]}, "`headers` must be an object"),
        ({"method": "POST", "path": "/", "body": {}}, "`body` must be text"),
        ('{"method": "GET", "path": "/a\udcf1o"}', "Save the input as UTF-8"),
    ],
)
def test_a_line_that_is_not_a_request_is_named(line, words):
    with pytest.raises(CommandError, match=f"Line 2: .*{words}") as raised:
        wire(APP, [plain("GET", "/"), line])
    assert raised.value.returncode == 2
