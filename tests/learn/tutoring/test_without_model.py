import pytest
from django.utils import timezone

from academy.grading import service
from academy.grading.verdict import Verdict
from academy.progress.drafts import save_draft
from academy.progress.models import Attempt
from academy.tutor import conversation, situation
from academy.tutor.models import Turn
from tests.tutor.fixtures import check, divide_with

WHY = "Why does my code fail?"
# The known wrong answer's behaviour, in other words.
MASKED = 'if not b:\n    raise ValueError("nope")\nresult = a / b\nreturn result'


def test_it_names_the_failing_scenario_and_the_mistake_that_the_code_behaves_like(asker, verdicts):
    reply = asker.ask(WHY, source=divide_with(MASKED))

    assert "not a model" in reply
    assert "Division by zero fails" in reply
    assert "behaves like a mistake that I know: The SDK hides the text of a ValueError" in reply
    assert not Attempt.objects.exists()


@pytest.mark.parametrize(
    "question",
    [
        "I don't understand the error",
        "How do I fix this?",
        "How do I get the latest date from the dict?",
        "What does the return hint do?",
        "No sé qué hacer",
        "Was ist hier kaputt?",
    ],
)
def test_while_the_code_fails_any_question_gets_the_diagnosis_and_takes_no_hint(asker, learner, verdicts, question):
    reply = asker.html("ask", question=question, source=divide_with(MASKED))

    assert "<strong>Division by zero</strong> fails" in reply
    assert "/l/hello/" not in reply
    assert not learner.hint_uses.exists()


def test_a_question_can_name_its_scenario(asker, verdicts):
    assert "An ordinary division passes." in asker.ask("Why does the first scenario fail?", source=divide_with(MASKED))
    reply = asker.ask("And the second one?", source=divide_with("return 7"))

    assert "Division by zero fails" in reply
    assert "An ordinary division" not in reply


def test_a_concept_is_answered_first_even_while_the_code_fails(asker, verdicts):
    reply = asker.ask("Does raising stop the server?", source=divide_with(MASKED))

    assert reply.index("answers the next call") < reply.index("About your code: Division by zero fails")


def test_simpler_takes_the_failure_apart_and_then_gives_a_hint(asker, learner, verdicts):
    source = divide_with(MASKED)
    asker.ask(WHY, source=source)

    steps = asker.ask("Simpler, please", source=source)

    assert "asked for divide(a=1, b=0). It answered Error executing tool divide." in steps
    assert 'line 10 first: raise ValueError("nope")' in steps
    assert not learner.hint_uses.exists()
    assert "Hint 1 of 3" in asker.ask("Simpler, please", source=source)


def test_asking_again_adds_the_steps_and_takes_no_hint(asker, learner, verdicts):
    first, second = (asker.ask(question, source=divide_with(MASKED)) for question in (WHY, "huh"))

    assert ("One step at a time" in first, "One step at a time" in second) == (False, True)
    assert not learner.hint_uses.exists()


def test_an_error_that_is_returned_is_not_called_an_ordinary_exception(asker, verdicts):
    reply = asker.ask(WHY, source=divide_with('if not b:\n    return ToolError("Not zero.")\nreturn a / b'))

    assert "Line 10 has return ToolError(…)" in reply
    assert "ordinary exception" not in reply


def test_it_answers_in_spanish(asker, verdicts):
    reply = asker.ask("¿Por qué falla mi código?", source=divide_with(MASKED), language="es")

    assert "no es un modelo" in reply
    assert "El SDK oculta el texto de un ValueError" in reply
    assert "Sigue leyendo" in asker.ask("¿Qué es un decorador?", language="es")


def test_another_crash_in_the_same_scenario_is_not_taken_for_the_known_mistake(asker, verdicts):
    reply = asker.ask(WHY, source=divide_with("return a / b if b else nothing"))

    assert "a name that it does not know" in reply
    assert "ValueError" not in reply


def test_a_syntax_error_is_explained_with_its_line(asker, verdicts):
    reply = asker.ask(WHY, source=divide_with("if b == 0\n    pass"))

    assert "line 9" in reply
    assert "missing :" in reply


def test_the_last_check_is_used_while_the_code_is_the_same(asker, learner, divide, verdicts):
    memorised = divide_with('if b == 0:\n    raise ToolError("Not zero.")\nreturn 2.0')
    check(learner, divide, memorised)
    verdicts.clear()

    reply = asker.ask(WHY, source=memorised.replace("\n", "\r\n"))

    assert "fails with others" in reply
    assert "This is right only for the example." in reply
    assert memorised not in verdicts
    assert "passes every visible scenario" in asker.ask(WHY, source=divide.exercise.solution)


def test_nothing_is_run_twice_and_a_concept_needs_no_run_of_the_starter(asker, verdicts):
    asker.ask("Does raising stop the server?")
    assert verdicts == []

    asker.ask(WHY, source=divide_with(MASKED))
    asker.ask(WHY, source=divide_with(MASKED))
    assert len(verdicts) == len(set(verdicts)) == 2


def test_a_busy_sandbox_is_admitted_and_runs_are_limited(asker, monkeypatch):
    runs = []
    monkeypatch.setattr(service, "run_visible", lambda *args: runs.append(args) or Verdict("unavailable"))

    for _ in range(situation.RUNS_PER_MINUTE + 1):
        assert "could not run your code" in asker.ask(WHY, source="pass")

    assert len(runs) == situation.RUNS_PER_MINUTE


def test_hints_come_one_at_a_time_and_the_solution_never(asker):
    assert "Hint 1 of 3 Which value of b" in asker.ask("Give me the solution")
    *_, last = asker.events(asker.post("ask", question="another hint please"))
    assert "Test for it" in last["turn"]
    assert "Show hint 3 of 3" in last["hints"]
    assert "if b == 0" not in str(last)
    asker.ask("hint")

    assert "You have seen all the hints." in asker.ask("hint")


def test_a_question_gets_the_passage_that_answers_it_with_a_link(asker):
    reply = asker.html("ask", question="Can tools be async?")

    assert "The SDK awaits it." in reply
    assert 'href="/en/l/hello/#can-a-tool-be-async"' in reply


@pytest.mark.parametrize(
    ("question", "defined"),
    [
        ("What's MCP?", ["Model Context Protocol"]),
        ("What are tool errors?", ["tool error"]),
        ("What is the difference between a host and a tool?", ["host", "tool"]),
        ("Can a tool be async?", []),
    ],
)
def test_a_question_about_a_term_gets_its_definition(asker, lessons_dir, verdicts, question, defined):
    terms = ["host", "Model Context Protocol", "tool", "tool error"]
    (lessons_dir / "glossary").mkdir(exist_ok=True)
    (lessons_dir / "glossary/en.md").write_text("".join(f"## {term}\n\nDefinition of {term}.\n\n" for term in terms))

    reply = asker.ask(question)

    assert [term for term in terms if f"Definition of {term}." in reply] == defined


@pytest.mark.parametrize("question", ["What is the capital of France?", "Is Kubernetes a good server for tennis?"])
def test_it_says_when_it_has_no_answer(asker, verdicts, question):
    assert "I have no answer to that." in asker.ask(question)


def test_a_pasted_error_is_explained_even_in_a_lesson_with_no_exercise(asker):
    assert "result.is_error" in asker.ask("object has no attribute 'isError'", lesson="hello")


def test_a_locked_course_has_no_tutor_and_lends_no_passages(stranger, lessons_dir):
    for path in (lessons_dir / "basics").glob("*.md"):
        path.write_text(path.read_text().replace("id: basics\n", "id: basics\naudience: members\n"))

    for action in ("ask", "review", "stop", "clear"):
        assert stranger.post(action, question="hint").status_code == 403
    assert stranger.client.post("/en/l/divide/hints/", {"number": 1}).status_code == 403
    assert "awaits it" not in stranger.ask("Can a tool be async?", lesson="question-kinds")


def test_without_javascript_the_draft_stands_in_and_the_reply_is_a_page(client, learner, verdicts):
    client.force_login(learner)
    save_draft(learner, "divide", divide_with(MASKED), base_version=None, now=timezone.now())

    page = client.post("/en/l/divide/tutor/ask/", {"question": WHY}, follow=True)

    assert page.redirect_chain == [(f"/en/l/divide/tutor/#turn-{Turn.objects.get().pk}", 302)]
    assert "The SDK hides the text" in page.text


def test_a_conversation_belongs_to_one_learner_and_one_lesson(asker, stranger, verdicts):
    asker.ask("<b>mine</b> ñ")
    stranger.ask("theirs")
    stranger.post("clear")

    assert "&lt;b&gt;mine&lt;/b&gt; ñ" in asker.client.get("/en/l/divide/tutor/").text
    assert "mine" not in asker.client.get("/en/l/hello/tutor/").text
    assert "mine" not in stranger.client.get("/en/l/divide/tutor/").text
    assert Turn.objects.count() == 1


@pytest.mark.parametrize(("question", "cause"), [(" \t\n", "Type a question"), ("x" * 2001, "this one has 2001")])
def test_a_bad_question_is_refused_with_its_cause_and_makes_no_guest(stranger, django_user_model, question, cause):
    response = stranger.post("ask", question=question)
    page = stranger.client.post("/en/l/divide/tutor/ask/", {"question": question})

    assert (response.status_code, page.status_code) == (400, 400)
    assert cause in response.text
    assert f"{question}</textarea>" in page.text
    assert not django_user_model.objects.exists()


def test_a_flood_of_questions_is_refused_and_a_long_conversation_is_trimmed(asker, monkeypatch):
    monkeypatch.setattr(conversation, "QUESTIONS_PER_MINUTE", 3)
    monkeypatch.setattr(conversation, "MAX_TURNS", 2)
    for question in ("hi", "hello", "thanks"):
        asker.ask(question)

    assert asker.post("ask", question="hey").status_code == 429
    assert sorted(Turn.objects.values_list("question", flat=True)) == ["hello", "thanks"]


@pytest.mark.parametrize("path", ["hints", "tutor/ask", "tutor/review", "tutor/stop", "tutor/clear"])
def test_actions_need_a_post(asker, path):
    assert asker.client.get(f"/en/l/divide/{path}/").status_code == 405


def test_a_question_sent_twice_is_one_turn_and_opens_one_hint(asker, learner):
    first, again = (asker.ask("Give me a hint", submission="one") for _ in range(2))

    assert first == again
    assert (learner.tutor_turns.count(), learner.hint_uses.count()) == (1, 1)


def test_clearing_keeps_a_turn_that_the_page_has_not_shown(asker, learner, verdicts):
    for question in ("Seen", "Asked in another tab"):
        asker.ask(question)

    asker.post("clear", last_turn=learner.tutor_turns.get(question="Seen").pk)

    assert learner.tutor_turns.get().question == "Asked in another tab"
