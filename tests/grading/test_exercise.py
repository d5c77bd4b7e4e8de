"""Loading an exercise, and the four roles."""

import json

import pytest

from academy.grading.exercise import ExerciseError
from academy.grading.service import check, visible_job

SCENARIO = '[[scenario]]\nid = "one"\nWORDS'
CALL = '[[scenario.step]]\ncall = "f"\n'
SHOP = """\
from mcp.server import MCPServer
mcp = MCPServer("shop")
@mcp.tool()
def double(n: int) -> int:
    return n * 2
"""
TESTS = """\
import pytest
from mcp import Client
from server import mcp

@pytest.mark.anyio
async def test_double():
    async with Client(mcp) as client:
        result = await client.call_tool("double", {"n": 3})
    assert %s
"""
DOUBLING = "".join(f'values.v{n + 1}.visible = "{{v{n}}}{{v{n}}}"\n' for n in range(60))


@pytest.mark.parametrize(
    ("toml", "line", "words"),
    [
        ("", 1, "checks nothing"),
        ("role = \n", 1, "not valid TOML"),
        ('role = "judge"\n', 1, "server, client, tests, script"),
        (SCENARIO, 2, "no steps"),
        (SCENARIO + "[[scenario.step]]\npause = 1\n", 2, "checks nothing"),
        (SCENARIO + "required = false\n" + CALL, 1, "required"),
        (SCENARIO + CALL + "mention = []\n", 2, "unknown key, `mention`"),
        (SCENARIO + CALL + 'expect = "error"\n', 2, "tool_error"),
        (SCENARIO + CALL + 'body."$has" = 1\n', 2, "$has"),
        (SCENARIO + CALL + "arguments.day = 2026-01-01\n", 2, "date"),
        (SCENARIO + "values.a.formula = \"open('x')\"\n" + CALL, 2, "formula cannot"),
        (SCENARIO + "values.a.formula = '9 ** 9 ** 9'\n" + CALL, 2, "formula cannot"),
        (SCENARIO + "variants = 99\n" + CALL, 1, "fewer variants"),
        (SCENARIO + CALL + SCENARIO + CALL, 2, "of its own"),
        ("\n\nrole = [\n", 3, "not valid TOML"),
        ('role =\u00a0"server"', 1, "no-break space"),
        ("role = “server”", 1, "left double quotation mark"),
        ('starter_fails = "two"\n' + SCENARIO + CALL, 1, "Use: one."),
        pytest.param("a = " + "1" * 5000, 1, "not valid TOML", id="a long number"),
        pytest.param("a = " + "[" * 5000, 1, "too deeply", id="a deep value"),
        pytest.param("\na" + ".a" * 40_000 + " = 1", 2, "nested deeper", id="a deep key"),
        pytest.param("#" * 100_001, 1, "100,000 characters", id="a long file"),
        pytest.param(SCENARIO * 61, 1, "60 scenarios", id="many scenarios"),
        pytest.param(SCENARIO + DOUBLING + CALL, 2, "shorter ones", id="values that double"),
    ],
)
def test_a_mistake_in_the_toml_is_reported_with_its_line_and_fix(exercise_of, toml, line, words):
    with pytest.raises(ExerciseError) as raised:
        exercise_of(toml)

    (problem,) = raised.value.problems
    assert (problem.file.name, problem.line) == ("scenarios.toml", line)
    assert words in problem.message


def test_a_mistake_in_python_scenarios_names_that_file(exercise_of):
    with pytest.raises(ExerciseError, match=r"scenarios\.py:2: .*cal"):
        exercise_of(SCENARIO, "def one(case):\n    case.cal('f')\n    yield\n")


def test_python_scenarios_cannot_end_the_process(exercise_of):
    with pytest.raises(ExerciseError, match=r"scenarios\.py:1: SystemExit"):
        exercise_of(SCENARIO, "raise SystemExit(1)")


def test_a_wrong_answer_must_name_a_scenario(exercise_of):
    with pytest.raises(ExerciseError, match=r"lazy\.py:1: .*one"):
        exercise_of(SCENARIO + CALL, wrong={"lazy.py": "# fails: two\n"})


def test_a_wrong_answers_feedback_may_span_lines(exercise_of):
    exercise = exercise_of(SCENARIO + CALL, wrong={"lazy.py": "# fails: one\n# en: Too\n#     lazy.\n# es: Vago.\n"})

    assert exercise.wrong_answers[0].feedback.en == "Too lazy."


def test_words_in_one_language_are_a_warning(exercise_of):
    exercise = exercise_of('[[scenario]]\nid = "one"\ntitle = "t"\nexpects = "e"\nwhy = "w"\n' + CALL)

    assert [warning.severity for warning in exercise.warnings] == ["warning"] * 3


def test_expected_values_never_enter_the_job(exercise_of):
    exercise = exercise_of(SCENARIO + CALL + 'text = "MARCA-7"\n')

    assert "MARCA-7" not in json.dumps(visible_job(exercise).as_json())


def test_a_scenario_that_breaks_while_judging_costs_the_learner_nothing(exercise_of, pool):
    exercise = exercise_of(SCENARIO, "def one(case):\n    reply = case.request('tools/list')\n    yield\n    1 / 0\n")

    verdict = check(exercise, SHOP, pool=pool)

    assert (verdict.signature, verdict.counts) == ("one:unforeseen", False)


def test_a_server_can_be_called_in_the_legacy_era(exercise_of, pool):
    steps = '[[scenario.step]]\nhandshake = true\n[[scenario.step]]\nrequest = "ping"\n'

    assert check(exercise_of(SCENARIO + steps), SHOP, pool=pool).passed


@pytest.mark.parametrize(("body", "passed"), [("n + n", True), ("6", False)])
def test_the_script_role_calls_plain_functions(exercise_of, pool, body, passed):
    values = "values.n = { visible = 3, between = [4, 99] }\nvalues.twice.formula = 'n * 2'\n"
    step = '[[scenario.step]]\ninvoke = "double"\nargs = ["{n}"]\nvalue = "{twice}"\n'
    exercise = exercise_of('role = "script"\n' + SCENARIO + values + step)

    assert check(exercise, f"def double(n):\n    return {body}\n", pool=pool).passed is passed


def test_a_wrong_return_value_is_said_plainly(exercise_of, pool):
    exercise = exercise_of('role = "script"\n' + SCENARIO + '[[scenario.step]]\ninvoke = "f"\nvalue = 2\n')

    (failure,) = check(exercise, "def f():\n    return 1\n", pool=pool).failures

    assert failure.message.en.startswith("`f()` returned `1`.")


def test_the_client_role_records_the_learners_messages(exercise_of, pool):
    step = '[[scenario.step]]\ninvoke = "ask"\nargs = [{ "$client" = "shop.mcp" }]\nvalue = "8"\n'
    exercise = exercise_of('role = "client"\n' + SCENARIO + step, support={"shop.py": SHOP})
    source = "async def ask(client):\n    return (await client.call_tool('double', {'n': 4})).content[0].text\n"

    verdict = check(exercise, source, pool=pool)

    assert verdict.passed
    assert {"double(n=4)", "ask(client)"} <= {exchange.summary for exchange in verdict.scenarios[0].wire}


@pytest.mark.parametrize(
    ("assertion", "signature"),
    [
        ("result.content[0].text == '6'", ""),
        ("not result.is_error", "broken:tests-miss-fault"),
        ("False", "good:test-rejects-good broken:tests-miss-fault"),
    ],
)
def test_the_tests_role_wants_the_good_server_passed_and_the_broken_one_caught(exercise_of, pool, assertion, signature):
    toml = 'role = "tests"\n' + "".join(
        f'[[scenario]]\nid = "{name}"\nWORDS[[scenario.step]]\nrun_tests = "{name}.py"\nexpect = "{expect}"\n'
        for name, expect in (("good", "pass"), ("broken", "catch"))
    )
    exercise = exercise_of(toml, servers={"good.py": SHOP, "broken.py": SHOP.replace("*", "+")})

    verdict = check(exercise, TESTS % assertion, pool=pool)

    assert verdict.signature == signature
    assert verdict.scenarios[0].wire[0].outcome == ("test_failed" if "good:" in signature else "test_passed")
