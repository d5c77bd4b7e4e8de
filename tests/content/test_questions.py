import json

import pytest

from academy.content.library import current_library
from academy.content.questions import InvalidAnswerError
from tests.content.support import FIRST, html_of, page_of, refusal

SERVER = "```python run\nmcp = 1\n```\n\n"


def question_of(items, kind=""):
    return page_of(f"<!-- question q {kind} -->\nWhich?\n\n{items}").questions[0]


def fixture(question_id, language="en"):
    questions = current_library().lesson("question-kinds").page(language).questions
    return next(question for question in questions if question.id == question_id)


def ids(question, *indexes):
    return [question.options[index].id for index in indexes]


def test_an_ordinary_task_list_is_not_a_question():
    page = page_of("Which?\n\n- [x] a\n- [ ] b\n\n## FAQ\n\n<!-- task for later: a diagram -->")
    assert (page.questions, page.faq, page.task_html) == ((), (), "")


def test_options_are_shown_as_typed():
    texts = ["Sí", "No", "null", "1.10", "2025-11-25", "isError: true", "-32602"]
    question = question_of("- [x] Yes\n" + "".join(f"- [ ] {text}\n" for text in texts))
    assert [option.html for option in question.options[1:]] == texts


def test_each_explanation_stays_with_its_option_and_prose_resumes_after_the_last():
    page = page_of("<!-- question q -->\nWhich?\n- [x] a\n  > Right.\n* [ ] b\n\n  > Wrong.\n\n> Overall.\n\nNext.")
    question, prose = page.body
    assert [option.explanation_html for option in question.options] == ["<p>Right.</p>", "<p>Wrong.</p>"]
    assert (question.explanation_html, prose.html) == ("<p>Overall.</p>", "<p>Next.</p>")


def test_option_ids_depend_on_neither_place_nor_truth():
    first, second = question_of("- [x] a\n- [ ] b"), question_of("- [x] b\n- [ ] a")
    assert ids(first, 0, 1) == ids(second, 1, 0)


def test_a_named_option_keeps_its_id_when_reworded():
    first, second = (question_of(f"- [x] {text} <!-- option masked -->\n- [ ] b") for text in ("old", "new"))
    assert ids(first, 0) == ids(second, 0)
    assert second.options[0].html == "new"


@pytest.mark.parametrize(
    ("question_id", "right", "wrong"),
    [
        ("pick-one", [1], [0]),
        ("pick-several", [2, 0], [0]),
        ("put-in-order", [0, 1, 2], [1, 0, 2]),
        ("match-pairs", [0, 1, 2], [0, 2, 1]),
        ("predict-reply", [2], [0]),
    ],
)
def test_an_answer_given_in_english_is_marked_alike_in_spanish(question_id, right, wrong):
    english, spanish = fixture(question_id), fixture(question_id, "es")
    assert spanish.mark(ids(english, *right)).correct
    assert not spanish.mark(ids(english, *wrong)).correct


def test_gaps_work_in_prose_and_code_and_accept_each_spelling():
    question = fixture("fill-gaps")
    assert question.prompt_html.count("data-gap") == 2
    assert "ToolError" not in question.prompt_html
    assert question.mark([" is_error ", "ToolError"]).correct
    assert question.mark(["isError", "ValueError"]).parts == (True, False)


def test_gaps_inside_json_and_brackets_are_found():
    prompt = '(___) and (___), not __init__:\n\n```json\n{"___": ___}\n```\n\n1. a\n2. b\n3. c\n4. d'
    assert page_of(f"<!-- question q gaps -->\n{prompt}").questions[0].prompt_html.count("data-gap") == 4


def test_a_phones_curly_quotes_fill_a_gap():
    question = page_of('<!-- question q gaps -->\nx = ___\n\n1. `"a"`').questions[0]
    assert question.mark(["“a”"]).correct


def test_pairs_may_share_a_right_half_and_hold_arrows_in_code():
    question = question_of("- `-> str` -> text\n- b → text\n- c -> other", "match")
    assert [slot.html for slot in question.slots] == ["<code>-&gt; str</code>", "b", "c"]
    assert question.mark(ids(question, 0, 0, 1)).correct


@pytest.mark.parametrize("answer", [[], ["unknown"]])
@pytest.mark.parametrize("question_id", ["pick-one", "put-in-order", "fill-gaps", "match-pairs"])
def test_an_incomplete_answer_is_not_marked(question_id, answer):
    with pytest.raises(InvalidAnswerError):
        fixture(question_id).mark(answer)


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("<!-- question -->\nQ\n- [x] a\n- [ ] b", 0, "has no id"),
        ("<!-- question q essay -->\nQ\n- [x] a\n- [ ] b", 0, "not a kind"),
        ("<!-- question q -->\nQ\n- a\n- b", 0, "has no answers"),
        ("<!-- question q -->\n- [x] a\n- [ ] b", 0, "asks nothing"),
        ("<!-- question q -->\nQ\n- [ ] a\n- [ ] b", 0, "no right option"),
        ("<!-- question q -->\nQ\n- [x] a\n- [x] b", 3, "several"),
        ("<!-- question q -->\nQ\n- [x] a\n- [] b", 3, "no box"),
        ("<!-- question q -->\nQ\n- [x] a\n- [ ] a", 3, "repeats"),
        ("<!-- question q -->\nQ\n- [x] a", 2, "one answer"),
        ("<!-- question q -->\nQ\n- [x] a\n- [ ] b\n\n<!-- question q -->\nQ\n- [x] a\n- [ ] b", 5, "already uses"),
        ("<!-- question q gaps -->\n___ and ___\n1. a", 0, "2 gaps and 1 answers"),
        ("<!-- question q match -->\nQ\n- a -> b\n- c", 3, "not a pair"),
        ("<!-- question q predict -->\nQ\n- [x] a\n- [ ] b", 0, "nothing to predict"),
        ("<!-- question q predict -->\n```json reply\n{}\n```\n- [x] a\n- [ ] b", 1, "gives the question's answer"),
        ("Text\n\n> <!-- question q -->\n> Q\n> - [x] a", 2, "inside other text"),
        ("<!-- question q --> Q\n- [x] a\n- [ ] b", 0, "its own line"),
        ("<!-- question why raise it -->\nQ\n- [x] a\n- [ ] b", 0, "one word"),
        ("<!-- hints -->\nTry harder.", 1, "not a hint"),
        ("<!-- faq -->\nBecause.", 1, "answers no question"),
        ("<!-- task -->\na\n\n<!-- task -->\nb", 3, "already marked"),
        ("```text request\ntools/list\n```", 0, "no server"),
        (SERVER + "```json reply\n{}\n```", 4, "No `text request`"),
        (SERVER + '```text request\ntools/list\ntools/call {"name": add}\n```', 6, "cannot be read"),
    ],
)
def test_a_slip_in_the_markup_is_named_with_its_line(body, line, cause):
    problem = refusal(body)
    assert cause in problem.message
    assert problem.line == FIRST + line


def test_answers_hints_and_task_stay_out_of_the_body_passages_and_samples():
    page = page_of("""
        ## Idea

        Before.

        <!-- question q -->
        SECRET prompt

        - [x] SECRET option
          > SECRET reason
        - [ ] b

        After.

        <!-- task -->
        ## Your turn

        SECRET task

        <!-- hints -->
        ## Hints

        1. SECRET hint
        2. Like so:
           ```python
           SECRET = 1
           ```

        ## Summary

        Done.
    """)
    assert [(each.heading, each.text) for each in page.sections] == [("Idea", "Before.\nAfter."), ("Summary", "Done.")]
    assert "SECRET" not in repr((page.sections, page.samples, page.body[0], page.body[2]))
    assert page.task_html == "<p>SECRET task</p>"
    assert [("SECRET" in hint) for hint in page.hints_html] == [True, True]


def test_a_predicted_request_is_not_among_those_that_a_learner_can_run():
    [server, _] = current_library().lesson("question-kinds").page("en").samples
    assert [json.loads(line)["params"]["arguments"] for line in server.requests] == [{"a": 2, "b": 3}]


def requests_of(*blocks):
    body = SERVER + "".join(f"```text request\n{block}\n```\n\nText.\n\n" for block in blocks)
    return page_of(body).samples[0].requests


def test_requests_are_numbered_across_blocks_and_carry_the_modern_meta():
    first, second = map(json.loads, requests_of("tools/list", 'tools/call {\n  "_meta": {"progressToken": 1}\n}'))
    assert (first["id"], second["id"]) == (1, 2)
    assert second["params"]["_meta"] == first["params"]["_meta"] | {"progressToken": 1}
    assert first["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] == "2026-07-28"


def test_a_handshake_starts_the_legacy_era():
    _, notification, request = map(json.loads, requests_of("initialize {}\nnotifications/initialized", "ping"))
    assert notification == {"jsonrpc": "2.0", "method": "notifications/initialized"}
    assert request == {"jsonrpc": "2.0", "id": 2, "method": "ping"}


def test_raw_lines_are_sent_untouched():
    assert requests_of('{"id":null}\nraw not json') == ('{"id":null}', "not json")


def test_the_page_says_when_meta_is_left_out_and_when_nothing_comes_back():
    html = html_of(SERVER + "```text request\ntools/list\n```\n```jsonc reply\n// no reply\n```")
    assert "left out" in html
    assert "No reply" in html
    assert "protocolVersion" not in html
    assert "protocolVersion" in html_of(SERVER + "```text request full\ntools/list\n```")
