"""These run code on the real SDK."""

import re
from pathlib import Path

import pytest
from django.utils import translation

from academy.authoring.lint.runner import Runner
from academy.authoring.lint.suite import check_lesson, update_replies
from academy.authoring.scaffold import create_lesson
from academy.content.library import Library
from tests.content.support import FIRST, edit, line_holding, source, write

COUNTER = """\
```python run
import uuid

import anyio
from mcp.server import MCPServer

mcp = MCPServer("counter")
seen = []


@mcp.tool()
async def count(seconds: int = 0) -> str:
    await anyio.sleep(seconds)
    seen.append(1)
    return f"Call {len(seen)}"


@mcp.tool(structured_output=False)
def ticket() -> str:
    return f"Ticket {uuid.uuid4()}."
```

"""
COUNT = '```text request\ntools/call {"name": "count"}\n```\n\n'
HANDSHAKE = '{"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}'


@pytest.fixture
def lesson(tmp_path):
    return lambda body: write(tmp_path / "course/01-a/en.md", source(body))


@pytest.fixture
def errors(runner, tmp_path):
    def check(folder):
        return [problem for problem in check_lesson(folder, Library(tmp_path), runner) if problem.severity == "error"]

    return check


@pytest.fixture
def scaffolded(tmp_path):
    return create_lesson(Library(tmp_path), "course", "split")


def printed_in(path):
    return re.findall(r"```(?:jsonc reply|text output)\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


def test_a_new_lesson_is_warned_only_of_its_example_text(scaffolded, tmp_path, runner):
    problems = check_lesson(scaffolded, Library(tmp_path), runner)
    assert [(each.file.name, each.line, each.severity) for each in problems] == [
        ("en.md", 4, "warning"),
        ("es.md", 4, "warning"),
    ]


def test_the_fixture_lessons_print_true_replies(lessons_dir, runner):
    assert check_lesson(lessons_dir / "extras/01-question-kinds", Library(lessons_dir), runner) == ()


def test_the_guides_examples_pass(lesson, errors, runner):
    guide = (Path(__file__).parents[2] / "docs/authoring.md").read_text(encoding="utf-8")
    examples = [body for _, body in re.findall(r"^(`{3,})markdown\n(.*?)^\1$", guide, re.DOTALL | re.MULTILINE)]
    # A marked section runs on to the next heading.
    path = lesson("\n".join(f"## Example {number}\n\n{body}" for number, body in enumerate(examples[1:])))
    assert update_replies([path.parent], runner) == [path]
    assert errors(path.parent) == []


def test_replies_are_written_once_and_follow_the_servers_state(lesson, errors, runner):
    cancel = 'tools/call {"name": "count", "arguments": {"seconds": 9}}\nnotifications/cancelled {"requestId": 3}'
    path = lesson(
        f'{COUNTER}{COUNT}1. Again:\n\n   ```text request\n   tools/call {{"name": "count"}}\n   ```\n\n'
        f"```text request\n{cancel}\n```\n\n"
        f"```text request fresh\ninitialize {HANDSHAKE}\nnotifications/initialized\nping\n```\n"
    )
    assert ["--update-replies" in problem.message for problem in errors(path.parent)] == [True] * 4
    assert update_replies([path.parent], runner) == [path]
    first, second, cancelled, legacy = printed_in(path)
    assert ("Call 1" in first, "_meta" in first, "Call 2" in second) == (True, False, True)
    assert second.startswith("   {")
    assert cancelled == "// no reply\n"
    assert legacy.endswith('{"jsonrpc": "2.0", "id": 2, "result": {}}\n')
    assert errors(path.parent) == []
    assert update_replies([path.parent], runner) == []


def test_a_stale_reply_is_named_and_rewritten_with_the_files_line_endings(scaffolded, errors, runner):
    path = scaffolded / "en.md"
    true = path.read_bytes().replace(b"\n", b"\r\n")
    path.write_bytes(true.replace(b'"isError": true,', b'"isError": 1,'))
    assert [(problem.file, problem.line) for problem in errors(scaffolded)] == [(path, line_holding(path, "jsonc"))]
    update_replies([scaffolded], runner)
    assert path.read_bytes() == true


def test_an_ellipsis_stands_for_what_changes(lesson, errors, runner):
    path = lesson(COUNTER + COUNT.replace("count", "ticket"))
    update_replies([path.parent], runner)
    edit(path, re.search(r"[0-9a-f-]{36}", path.read_text())[0], "…")
    assert errors(path.parent) == []
    edit(path, "Ticket …", "Receipt …")
    assert len(errors(path.parent)) == 1


def test_a_scripts_output_is_written_and_verified(lesson, errors, runner):
    path = lesson('```python script\nif __name__ == "__main__":\n    print("<id>", 6 * 7)\n```\n')
    update_replies([path.parent], runner)
    assert printed_in(path) == ["<id> 42\n"]
    edit(path, "<id> 42", "<id> 41")
    assert ["not the real output" in problem.message for problem in errors(path.parent)] == [True]


def test_a_name_that_the_sdk_lacks_is_named_with_its_line(lesson, errors):
    code = "import json\nfrom mcp import McpError\n```\n\n"
    fragment = "```python\nfrom mcp import (\n    Client,\n)\nfrom mcp.server.fastmcp import FastMCP\n    ...\n```\n"
    found = errors(lesson(f"```python run\n{code}```python unchecked\n{code}{fragment}").parent)
    assert [problem.line for problem in found] == [FIRST + 2, FIRST + 14]
    assert "McpError" in found[0].message
    assert "fastmcp" in found[1].message


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('`"isError": false` and `Call 2`', "`Call 1`", None),
        ('`"code": -32602`', "A result", "which is false"),
        ("Nothing", "An error", "claims that nothing comes"),
        ("`Call 2`", '`{"isError": false}`', "all of its code is true"),
    ],
)
def test_predictions_are_held_against_the_real_reply(lesson, errors, runner, right, wrong, cause):
    path = lesson(f"{COUNTER}{COUNT}<!-- question q predict -->\n{COUNT}- [x] {right}\n- [ ] {wrong}\n\n{COUNT}")
    update_replies([path.parent], runner)
    assert [re.search(r"Call \d", reply)[0] for reply in printed_in(path)] == ["Call 1", "Call 2"]
    assert [cause in problem.message for problem in errors(path.parent)] == ([True] if cause else [])


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("solution.py", "total / people", "15.0", "fails a hidden variant of `splits`"),
        (
            "starter.py",
            "    return",
            '    if not people:\n        raise ToolError("people")\n    return',
            "already passes",
        ),
        ("starter.py", "-> float:", "-> float", "does not run"),
        ("wrong/value_error.py", "fails: nobody", "fails: splits", "does not fail `splits`. It fails `nobody`"),
    ],
)
def test_a_program_that_does_not_do_its_part_is_named(scaffolded, errors, name, old, new, cause):
    edit(scaffolded / name, old, new)
    [problem] = errors(scaffolded)
    assert problem.file == scaffolded / name
    assert cause in problem.message


@pytest.mark.parametrize(
    ("old", "new", "name", "at"),
    [
        ("total / people", "total", "solution.py", "def share"),
        ("total / people", "totl / people", "solution.py", "totl"),
        ("def share", "def split", "scenarios.toml", '"splits"'),
    ],
    ids=["wrong result", "exception", "no such tool"],
)
def test_a_failing_solution_is_reported_where_to_look(scaffolded, errors, old, new, name, at):
    edit(scaffolded / "solution.py", old, new)
    [problem] = errors(scaffolded)
    assert (problem.file.name, problem.line) == (name, line_holding(scaffolded / name, at))
    scenario = line_holding(scaffolded / "scenarios.toml", '"splits"')
    assert f"line {scenario} of scenarios.toml" in problem.message
    with translation.override("es"):
        assert problem.message.startswith("La solución no supera el escenario `splits`.")
        assert " the " not in problem.message


def test_what_passed_is_not_run_again_until_it_changes(lesson, pool, tmp_path):
    path = lesson("```python script\nx = 1\n```\n")
    starts = []

    def check():
        check_lesson(path.parent, Library(tmp_path), Runner(lambda: starts.append(1) or pool, tmp_path / "_cache"))
        return len(starts)

    assert (check(), check()) == (1, 1)
    edit(path, "x = 1", "x = 2")
    assert check() == 2


def test_a_slow_reply_is_printed_under_its_own_request(lesson, runner):
    slow = COUNT.replace('"count"}', '"count", "arguments": {"seconds": 5}}')
    path = lesson(COUNTER + slow + '```text request\nnotifications/cancelled {"requestId": 99}\n```\n')

    update_replies([path.parent], runner)

    reply, silence = printed_in(path)
    assert "Call 1" in reply
    assert "no reply" in silence
