"""The course in tests/fixtures/real_servers has a small exercise for each thing that can be graded beyond stdio."""

import json
from pathlib import Path

import pytest

from academy.authoring.lint.runner import Runner
from academy.authoring.lint.suite import check_lesson
from academy.content.library import load_library
from academy.grading.exercise import ExerciseError, load_exercise
from academy.grading.service import check, judge_run, run_visible, visible_job
from academy.grading.verdict import Verdict
from academy.sandbox.remote.broker import JOB
from academy.sandbox.transcripts import Event, Transcript

ROOT = Path(__file__).parents[1] / "fixtures" / "real_servers"
SCENARIO = '[[scenario]]\nid = "one"\nWORDS'
STEP = "[[scenario.step]]\n"
CALL = f'{STEP}call = "f"\n'
HTTP = f'role = "http"\n{SCENARIO}'
SERVER = "from mcp.server import MCPServer\nmcp = MCPServer('a')\n"


def exercise(lesson_id):
    return load_exercise(load_library(ROOT).lesson(lesson_id).exercise)


@pytest.mark.parametrize("folder", sorted(ROOT.glob("deployed/0*")), ids=lambda folder: folder.name)
def test_the_solution_passes_and_the_starter_and_wrong_answers_fail(folder, pool):
    problems = check_lesson(folder, load_library(ROOT), Runner(lambda: pool))

    assert [problem.message for problem in problems if problem.severity == "error"] == []
    assert list(folder.glob("wrong/*.py"))


@pytest.mark.parametrize(
    ("lesson_id", "file", "english", "spanish"),
    [
        ("streaming", "starter.py", "started on stdio on line 19", "arrancó con stdio en la línea 19"),
        ("mounting", "wrong/no_lifespan.py", "`mcp.session_manager.run()`", "no había arrancado"),
        ("bearer-tokens", "wrong/any_audience.py", "HTTP 200. Expected: `401`", "HTTP 200. Se esperaba: `401`"),
        ("handles", "wrong/no_handle.py", "`cart` in the result is missing", "falta `cart` en el resultado"),
        ("handles", "starter.py", "Expected: a question for the user", "una pregunta para el usuario"),
        ("pages", "wrong/never_ends.py", "after 5 pages", "después de 5 páginas"),
    ],
)
def test_the_feedback_names_the_cause(pool, lesson_id, file, english, spanish):
    graded = exercise(lesson_id)

    verdict = run_visible(graded, (graded.files.directory / file).read_text(), pool=pool)

    words = [verdict.failures[0].message, *([verdict.fault.message] if verdict.fault else [])]
    assert english in " ".join(text.en for text in words)
    assert spanish in " ".join(text.es for text in words)


def test_a_verdict_with_http_exchanges_is_stored_whole(pool):
    graded = exercise("streaming")

    verdict = run_visible(graded, graded.files.solution, pool=pool)

    assert [event["at"] for event in verdict.scenarios[0].wire[0].http.events] == [1, 2, 2]
    assert Verdict.from_json(json.loads(json.dumps(verdict.to_json()))) == verdict


def test_expected_statuses_and_events_never_enter_the_job():
    job = json.dumps(visible_job(exercise("streaming")).as_json())

    assert [word for word in ("text/event-stream", "-32020", "403") if word in job] == []


def test_kept_values_keep_their_type_and_may_come_from_text_or_a_function(exercise_of, pool):
    steps = (
        f'{STEP}invoke = "first"\nkeep.n = "value.pages.-1"\n'
        f'keep.id = {{ from = "value.a.b", match = "id (\\\\w+)" }}\n'
        f'{STEP}invoke = "second"\nargs = ["{{n}}", "<{{id}}>"]\nvalue = ["{{n}}", "<x7>", "<{{id}}>"]\n'
    )
    source = "def first(): return {'pages': [1, 2], 'a.b': 'The id x7.'}\ndef second(n, text): return [n, text, text]"

    verdict = check(exercise_of(f'role = "script"\n{SCENARIO}{steps}'), source, pool=pool)

    assert verdict.passed
    assert verdict.scenarios[0].wire[-1].summary == 'second(2, "<x7>")'


def test_a_step_whose_value_never_came_is_not_sent_and_says_why(exercise_of, pool):
    python = """def one(case):
        second = case.call("f", {"cursor": case.request("tools/list").keep("result.nextCursor")})
        yield
        second.require("failure")
    """
    (failure,) = check(exercise_of(f"{SCENARIO}variants = 0\n", python), SERVER, pool=pool).failures

    assert failure.message.en.startswith("After `tools/list`, `result.nextCursor` is missing")
    assert [exchange.summary for exchange in failure.wire] == ["tools/list"]


def test_one_answer_serves_several_forms_and_a_second_round(exercise_of, pool):
    source = f"""{SERVER}
from typing import Annotated
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel

class Row(BaseModel, extra="forbid"): row: int
class Seat(BaseModel, extra="forbid"): seat: int
class Sure(BaseModel): sure: bool
async def row() -> Elicit[Row]: return Elicit("Row?", Row)
async def seat() -> Elicit[Seat]: return Elicit("Seat?", Seat)
async def sure(r: Annotated[Row, Resolve(row)]) -> Elicit[Sure]: return Elicit(f"Row {{r.row}}?", Sure)

@mcp.tool()
def f(r: Annotated[Row, Resolve(row)], s: Annotated[Seat, Resolve(seat)], ok: Annotated[Sure, Resolve(sure)]) -> str:
    return f"{{r.row}} {{s.seat}} {{ok.sure}}"
"""
    answers = (
        f'{STEP}answer = "accept"\ncontent = {{ row = 1, seat = 2 }}\nquestion.message = "Row 1?"\n'
        f'{STEP}answer = "accept"\ncontent.sure = true\ntext = "1 2 True"\n'
    )
    for start in (SCENARIO, HTTP):
        verdict = check(exercise_of(start + CALL + answers), source, pool=pool)
        assert [failure.message.en for failure in verdict.failures] == []


def test_an_older_client_is_asked_and_answers_over_http(exercise_of, pool):
    source = f"""{SERVER}
from mcp.server.mcpserver import Context
from pydantic import BaseModel
class Row(BaseModel): row: int
@mcp.tool()
async def f(ctx: Context) -> str:
    return "".join([str((await ctx.elicit(question, Row)).data.row) for question in "ab"])
"""
    steps = f'{STEP}handshake = true\n{CALL}question.message = "a"\n'
    steps += f'{STEP}answer = "accept"\ncontent.row = 1\nquestion.message = "b"\n'
    steps += f'{STEP}answer = "accept"\ncontent.row = 2\ntext = "12"\n'

    assert [failure.message.en for failure in check(exercise_of(HTTP + steps), source, pool=pool).failures] == []


def test_a_pass_on_stdio_warns_that_authorization_was_not_applied(exercise_of, pool):
    source = exercise("bearer-tokens").files.solution.replace('transport="streamable-http", host="0.0.0.0"', "")

    verdict = check(exercise_of(f'{SCENARIO}{STEP}request = "tools/list"\n'), source, pool=pool)

    assert (verdict.passed, verdict.scenarios[0].fault.code) == (True, "authorization")


@pytest.mark.parametrize(
    "text", ["", "[]", '{"call": 0}', '{"call": 0, "headers": [1, [2]], "status": "x", "text": 5}']
)
def test_forged_events_are_only_a_failure(text):
    kinds = ("http_body", "http_request", "http_response", "http_body", "http_end", "kept", "span", "observed")
    events = tuple(Event(kind, text, step=step) for step in (0, 1) for kind in kinds)

    for graded in map(exercise, ("streaming", "handles", "upstream", "spans")):
        verdict = judge_run(graded, "pass", [Transcript(str(number), events, "finished") for number in range(4)])
        assert verdict.status == "failed"
        assert "unforeseen" not in verdict.signature


@pytest.mark.parametrize(
    ("toml", "line", "words"),
    [
        (
            f'{SCENARIO}{STEP}http = "GET /"\n',
            2,
            "In `step 1`: The server role has no `http` step. Use another step, or one of these roles: http",
        ),
        (f"{SCENARIO}{CALL}status = 200\n", 2, '`status` needs HTTP. Take it out, or set `role = "http"`'),
        (f'{SCENARIO}{CALL}token = "a"\n', 2, "`token` needs HTTP"),
        (f'{HTTP}{STEP}invoke = "f"\n', 3, "roles: client, script"),
        (f'{HTTP}{STEP}http = "/health"\n', 3, "such as `GET /health`"),
        (f'{HTTP}{STEP}http = "POST /"\njson = 1\ncontent = "a"\n', 3, "one body"),
        (f'{HTTP}{CALL}token.sub = "em"\n', 3, "Name an `Issuer`"),
        (f"{HTTP}{CALL}token = false\n", 3, '`"{null}"` for none'),
        (f'{HTTP}{CALL}path = "mcp"\n', 3, "`path` must be a path"),
        (f'{HTTP}{CALL}disconnect_after = "1"\n', 3, "a number of seconds"),
        (f'{HTTP}{CALL}events."$has" = 1\n', 3, "unknown pattern"),
        (f'role = "http"\nurl = "localhost/mcp"\n{SCENARIO}{CALL}', 2, "`url` must be like"),
        (f'\nurl = "https://a.test/mcp"\n{SCENARIO}{CALL}', 2, "`url` needs HTTP"),
        (f'\n[hosts]\napi.test = "shop.app"\n{SCENARIO}{CALL}', 2, "in quotes, with no scheme"),
        (f'\n[hosts]\n"api.test" = "shop.app"\n{SCENARIO}{CALL}', 2, "there is no support/shop.py"),
        (f'{SCENARIO}{CALL}keep.a = "nextCursor"\n', 2, "Start it with one of: result"),
        (f'{SCENARIO}{CALL}keep.a = {{ from = "text", match = "(" }}\n', 2, "not a regular expression"),
        (f'{SCENARIO}{CALL}arguments.x = "{{a}}"\nkeep.a = "text"\n', 2, "before it is kept"),
        (f'{SCENARIO}values.a.visible = 1\n{CALL}keep.a = "text"\n', 2, "a name of its own"),
        (f'{SCENARIO}{STEP}answer = "accept"\n', 2, "Put one before this step"),
        (f'{SCENARIO}{CALL}{STEP}answer = "yes"\n', 2, "accept, decline, cancel"),
        (f'{SCENARIO}{STEP}pages = "tools/list"\nmost = 0\n', 2, "from 1 to 100"),
        (f'{SCENARIO}{STEP}observe = "traces"\nmatches = []\n', 2, "upstream, spans"),
        (f'{SCENARIO}{STEP}observe = "spans"\n', 2, "`equals` or `matches`"),
        (f'{SCENARIO}{STEP}observe = "upstream"\nhost = "a.test"\nmatches = []\n', 2, "one of the exercise's hosts"),
    ],
)
def test_an_authors_mistake_is_reported_with_its_line_and_fix(exercise_of, toml, line, words):
    with pytest.raises(ExerciseError) as raised:
        exercise_of(toml)

    (problem,) = raised.value.problems
    assert (problem.file.name, problem.line) == ("scenarios.toml", line)
    assert words in problem.message


def test_a_mistake_in_python_or_in_the_hosts_file_names_that_file(exercise_of):
    with pytest.raises(ExerciseError, match=r"scenarios\.py:2: .*no option `header`\. Use: .*headers"):
        exercise_of(HTTP, "def one(case):\n    case.call('f', header={})\n    yield\n")
    with pytest.raises(ExerciseError, match=r"support/academy_hosts\.toml:2: .*not valid TOML"):
        exercise_of(SCENARIO + CALL, support={"academy_hosts.toml": "\na ="})


def test_each_job_reaches_a_grader_on_another_machine_whole():
    for lesson in load_library(ROOT).lessons:
        job = visible_job(load_exercise(lesson.exercise), "pass")
        arrived = JOB.validate_json(JOB.dump_json(job))
        assert json.loads(json.dumps(arrived.as_json())) == json.loads(json.dumps(job.as_json())), lesson.id


@pytest.mark.parametrize("start", [SCENARIO, HTTP])
def test_notifications_and_the_log_can_be_observed_while_a_subscription_is_open(exercise_of, pool, start):
    source = f"""{SERVER}
import sys
from mcp.server.mcpserver import Context
@mcp.tool()
async def f(ctx: Context) -> None:
    print("changed", file=sys.stderr)
    await ctx.notify_resource_updated("a://b")
"""
    steps = (
        f'{STEP}request = "subscriptions/listen"\nparams.notifications.resourceSubscriptions = ["a://b"]\n'
        f'expect = "no_reply"\n{CALL}wait = 1\n'
        f'{STEP}observe = "notifications"\nmatches = [{{}}, {{ params.uri = "a://b" }}]\n'
        f'{STEP}observe = "log"\nmatches."$contains" = "changed"\n'
    )
    graded = exercise_of(start + steps)

    assert [failure.message.en for failure in check(graded, source, pool=pool).failures] == []
    assert check(graded, source.replace("a://b", "a://c"), pool=pool).signature == "one:mismatch"
