import pytest
from django.utils import timezone

from academy.progress.drafts import history_of, save_draft
from academy.progress.models import Attempt, HintUse
from tests.mcp_server.support import Caller
from tests.reports.support import lesson

pytestmark = pytest.mark.django_db


def test_every_tool_is_described_as_the_lessons_teach():
    tools = Caller().request("tools/list")["result"]["tools"]
    assert [tool["name"] for tool in tools] == [
        *("list_lessons", "search_lessons", "read_lesson", "get_exercise"),
        *("check_exercise", "take_hint", "my_progress", "check_up"),
    ]
    for tool in tools:
        assert {"title", "description", "outputSchema"} <= tool.keys()
        assert tool["annotations"]["readOnlyHint"] == (tool["name"] not in ("check_exercise", "take_hint"))
        assert all(argument["description"] for argument in tool["inputSchema"]["properties"].values())


def test_a_visitor_finds_and_reads_a_lesson_in_either_language():
    visitor = Caller()
    [course] = visitor.data("list_lessons", course_id="basics")["courses"]
    assert [each["id"] for each in course["lessons"]] == ["hello", "divide", "withdraw"]
    assert visitor.data("search_lessons", query="divide zero")["matches"][0]["lesson_id"] == "divide"
    for language in ("en", "es"):
        text = visitor.data("read_lesson", lesson_id="divide", language=language)
        assert text["markdown"].startswith(f"# {lesson('divide').title.to(language)}\n")
        assert lesson("divide").page(language).samples[0].code.strip() in text["markdown"]
        assert text["url"].startswith(f"http://testserver/{language}/")


def test_a_regional_language_is_read_as_its_own():
    assert Caller().data("read_lesson", lesson_id="divide", language="es-MX")["language"] == "es"


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("read_lesson", {"lesson_id": "nope"}, "search_lessons"),
        ("read_lesson", {"lesson_id": "a\0b"}, "search_lessons"),
        ("read_lesson", {"lesson_id": "divide", "language": "xx"}, "Use one of"),
        ("read_lesson", {"lesson_id": "nope", "language": "es"}, "No hay"),
        ("list_lessons", {"course_id": "nope"}, "basics"),
        ("get_exercise", {"lesson_id": "hello"}, "read_lesson"),
        ("my_progress", {}, "/en/connect/"),
        ("check_exercise", {"lesson_id": "divide", "source": "x" * 70_000}, "at most 65536"),
    ],
)
def test_an_error_says_what_to_do(tool, arguments, advice):
    assert advice in Caller().error(tool, **arguments)


def test_lessons_and_the_glossary_are_resources():
    visitor = Caller()
    uris = [each["uri"] for each in visitor.request("resources/list")["result"]["resources"]]
    assert uris[:2] == ["academy://en/glossary", "academy://en/lessons/hello"]
    for uri in [*uris, "academy://es/lessons/hello"]:
        [content] = visitor.request("resources/read", uri=uri)["result"]["contents"]
        assert (content["mimeType"], content["text"][0]) == ("text/markdown", "#")
    assert visitor.request("resources/read", uri="academy://en/lessons/nope")["error"]["code"] == -32602


def test_the_prompt_has_the_model_coach():
    def coach(**arguments):
        return Caller().request("prompts/get", name="coach", arguments=arguments)

    [message] = coach(lesson_id="divide")["result"]["messages"]
    assert "`divide`" in message["content"]["text"]
    assert "Do not write, dictate or edit the solution" in message["content"]["text"]
    assert "No escribas" in coach(language="es")["result"]["messages"][0]["content"]["text"]
    assert coach(lesson_id="nope")["error"]["code"] == -32602


def test_hints_open_one_at_a_time_and_a_retry_opens_no_more(learner):
    caller = Caller(learner)
    assert caller.data("take_hint", lesson_id="divide") == {
        "hints": ["Which value of `b` makes the division fail?"],
        "remaining": 2,
    }
    assert [caller.data("take_hint", lesson_id="divide", number=2)["remaining"] for _ in range(2)] == [1, 1]
    assert HintUse.objects.filter(user=learner).count() == 2


def test_a_pass_pays_once_and_keeps_what_was_typed_on_the_site(learner, pool):
    caller, solution = Caller(learner), lesson("divide").exercise.solution
    typed = solution + "# Typed on the site.\n"
    save_draft(learner, "divide", typed, base_version=0, now=timezone.now())
    assert caller.data("get_exercise", lesson_id="divide")["draft"] == typed

    first, again = (caller.data("check_exercise", lesson_id="divide", source=solution) for _ in range(2))

    assert (first["passed"], first["repeat"], again["passed"], again["repeat"]) == (True, False, True, True)
    assert caller.data("my_progress")["xp"] == first["xp_earned"] > again["xp_earned"] == 0
    assert Attempt.objects.count() == 1
    assert caller.data("get_exercise", lesson_id="divide")["draft"] == solution
    assert [each.source for each in history_of(learner, "divide")] == [typed]


def test_a_lab_costs_lives_until_none_is_left(learner, pool):
    caller, starter = Caller(learner), lesson("withdraw").exercise.starter
    assert caller.data("get_exercise", lesson_id="withdraw")["failure_costs_a_life"]
    results = [caller.data("check_exercise", lesson_id="withdraw", source=f"{starter}# {n}\n") for n in range(5)]
    assert [result["lives_left"] for result in results] == [4, 3, 2, 1, 0]
    assert "No lives are left" in caller.error("check_exercise", lesson_id="withdraw", source=starter)


def test_hidden_values_stay_hidden(learner, pool):
    leaky = lesson("divide").exercise.solution.replace(
        "    return a / b", "    if a != 6:\n        raise ValueError(f'leaked {a}')\n    return a / b"
    )
    result = Caller(learner).data("check_exercise", lesson_id="divide", source=leaky)
    assert "fails with others, which are hidden" in result["scenarios"][0]["feedback"]
    assert "leaked" not in str(result)
    assert "divide(" not in str(result)
