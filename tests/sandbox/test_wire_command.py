import io
import json

import pytest
from django.core.management import CommandError, call_command

from tests.sandbox.helpers import call, tool
from tests.sandbox.test_http import WITH_AUTH


@pytest.fixture
def wire(tmp_path, runtime):
    def run(source, data, *options):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        out, err = io.StringIO(), io.StringIO()
        stdin = io.TextIOWrapper(io.BytesIO(data))
        call_command("wire", tmp_path / "mine.py", *options, stdin=stdin, stdout=out, stderr=err)
        return [json.loads(line) for line in out.getvalue().splitlines()], err.getvalue()

    return run


@pytest.mark.slow
def test_replies_go_to_stdout_and_prints_to_stderr(wire, tmp_path):
    (tmp_path / "crew.py").write_text("name = 'Iñaki'", encoding="utf-8")
    source = tool("import crew, time\nprint('debug\\x1b')\ntime.sleep(120)\nreturn crew.name")
    data = f"\ufeff{call().text}\r\n".encode() + b"\xff{\n" + call(request_id=2).text.encode()
    replies, err = wire(source, data, "--support", tmp_path / "crew.py")
    assert [(reply["id"], reply["result"]["content"][0]["text"]) for reply in replies] == [(1, "Iñaki"), (2, "Iñaki")]
    assert "debug\\x1b" in err
    assert "Line 2 is not one JSON object" in err


@pytest.mark.slow
def test_lines_may_overlap_and_come_as_utf_16(wire):
    data = f"{call(n=5).text}\n{call(request_id=2).text}\n".encode("utf-16")
    replies, _ = wire(tool("import time; time.sleep(n)"), data, "--no-wait")
    assert [reply["id"] for reply in replies] == [2, 1]


@pytest.mark.slow
def test_a_server_that_fails_is_explained(wire):
    with pytest.raises(CommandError, match="ine 5") as raised:
        wire(tool("return 1 +"), b"")
    assert raised.value.returncode == 1


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*gone\.py"):
        call_command("wire", tmp_path / "gone.py")


@pytest.mark.slow
def test_a_server_with_authorization_refuses_each_line(wire):
    replies, err = wire(WITH_AUTH, call().text.encode())
    assert replies == []
    assert "Line 1 got HTTP 401" in err
