"""Check-ups on the real SDK."""

import pytest
from django.utils import translation

from academy.checkup.records import RULES
from academy.checkup.service import check_up
from academy.content.library import Library
from academy.grading.lookup import exercise_of
from academy.site.environment import RESOURCES

pytestmark = pytest.mark.usefixtures("pool", "english")

HEAD = """\
import os, sys, traceback
import anyio, httpx2
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("any")
"""
LOW_LEVEL = """\
from mcp.server import Server
from mcp.types import CallToolResult, ListToolsResult, Tool

COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}}

async def list_tools(ctx, params):
    return ListToolsResult(tools=[Tool(name="t", description="Counts.", input_schema=COUNT, output_schema=COUNT)])

async def call_tool(ctx, params):
    return CallToolResult(content=[], structured_content={"count": "three"})

server = Server("any", on_list_tools=list_tools, on_call_tool=call_tool)
"""


@pytest.fixture
def english():
    with translation.override("en"):
        yield


@pytest.fixture(scope="module")
def shipped():
    return Library(RESOURCES / "lessons")


def server(body, returns="str", docstring='"""Works on `n`."""'):
    return f"{HEAD}\n@mcp.tool()\nasync def t(n: int) -> {returns}:\n    {docstring}\n    {body}\n"


def errors_in(report):
    return [finding.code for finding in report.findings if finding.severity == "error"]


@pytest.mark.parametrize(
    ("source", "code"),
    [
        (server("return 'Error: no' if n < 0 else 'ok'"), "failure-as-success"),
        (server("return f'El usuario {n} no existe.'"), "failure-as-success"),
        (server("return {'ok': n > 0}", "dict"), "failure-as-success"),
        (server("return str(1 / n)"), "masked-crash"),
        (server("return open(f'{n}.txt').read()").replace("n: int", "n: str"), "masked-crash"),
        (server("raise ToolError(''.join(traceback.format_stack()))"), "leaked-traceback"),
        (server("return 'ok'", docstring=""), "no-description"),
        (server("return None"), "breaks-schema"),
        (LOW_LEVEL, "breaks-schema"),
        (server("return 'word ' * 11_000 if n == 2 else 'ok'"), "huge-result"),
        (server("return 'word ' * 1_000_000"), "huge-result"),
        (server("await anyio.sleep_forever()"), "no-answer"),
        (server("sys.exit(1)"), "no-answer"),
        (server("return undefined(", docstring=""), "does-not-start"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_each_kind_of_fault_is_found_once_with_its_exchange(source, code):
    report = check_up(source)
    assert (report.status, errors_in(report)) == ("failed", [code])
    assert code == "does-not-start" or report.findings[0].exchange.sent


def test_an_endless_loop_does_not_keep_the_next_tool_from_being_tried():
    report = check_up(server("while True: pass") + '\n@mcp.tool()\ndef u() -> str:\n    """Fails."""\n    1 / 0\n')
    assert [(each.tool, each.code) for each in report.findings] == [("t", "no-answer"), ("u", "masked-crash")]


@pytest.mark.parametrize(
    "body",
    [
        "return 'No results found.'",
        "return 'Errors are explained in chapter 3.'",
        "await anyio.sleep(45); return 'ok'",
        "raise ToolError('Error: say why.')",
    ],
)
def test_a_sound_server_has_no_finding(body):
    report = check_up(server(body))
    assert (report.status, report.findings, report.not_tried) == ("passed", [], [])


def test_what_only_an_extreme_argument_causes_is_a_warning():
    report = check_up(server("await anyio.sleep(abs(n)); return 'ok'"))
    assert (report.status, [(each.code, each.severity) for each in report.findings]) == (
        "passed",
        [("no-answer", "warning")],
    )


@pytest.mark.parametrize(
    "source",
    [
        server("return httpx2.get('https://api.example.test/').text"),
        server("return os.environ['API_KEY']"),
        server("return open('settings.json').read()"),
        server("import numpy"),
        "import numpy\n" + server("return 'ok'"),
        server("return 'ok'") + "KEY = os.environ['API_KEY']\n",
        "print('no server')",
    ],
    ids=range(7),
)
def test_what_the_sandbox_lacks_is_not_tried_and_is_no_fault(source):
    report = check_up(source)
    assert (report.findings, len(report.not_tried)) == ([], 1)


def test_each_finding_links_to_a_shipped_lesson(shipped):
    assert [rule.lesson_id for rule in RULES.values() if not shipped.lesson(rule.lesson_id)] == []


def test_no_shipped_solution_has_an_error(shipped):
    exercises = {lesson.id: exercise_of(lesson) for lesson in shipped.lessons}
    found = {
        lesson_id: errors_in(check_up(exercise.files.solution, exercise.example_files))
        for lesson_id, exercise in exercises.items()
        if exercise and exercise.is_server
    }
    assert found
    # The first course comes before errors are taught, so its tools really do crash on a station that does not exist.
    untaught = {(lesson.id, "masked-crash") for lesson in shipped.course("meet-mcp").lessons}
    assert {(lesson_id, code) for lesson_id, codes in found.items() for code in codes} - untaught == set()


@pytest.mark.parametrize(
    ("lesson_id", "name", "code"),
    [
        ("tool-errors", "returns_the_message.py", "failure-as-success"),
        ("tool-errors", "raises_value_error.py", "masked-crash"),
        ("tool-errors", "leaks_traceback.py", "leaked-traceback"),
        ("transfer-credits", "failure_as_success.py", "failure-as-success"),
    ],
)
def test_known_wrong_answers_of_these_kinds_are_found(shipped, lesson_id, name, code):
    files = shipped.lesson(lesson_id).exercise
    assert code in errors_in(check_up(files.wrong[name], files.support))
