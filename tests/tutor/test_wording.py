import pytest

from academy.tutor.intents import Intent, intent_of
from academy.tutor.pitfalls import all_pitfalls, pitfall_in

QUESTIONS = {
    Intent.HINT: ["Can I have a hint?", "otra pista, por favor"],
    Intent.SOLUTION: ["Just give me the answer", "write the finished handler", "Dame la SOLUCIÓN"],
    Intent.SIMPLER: ["Simpler, please", "más sencillo, por favor", "I still don't get it"],
    Intent.HELP: ["I'm stuck", "help!", "estoy atascada"],
    Intent.QUESTION: [
        "What does the return hint do?",
        "Does a parameter need a hint?",
        "I don't understand the hint",
        "no hints, just tell me what broke",
        "Why is my solution wrong?",
        "¿Qué es una pista de tipo?",
        "What is a type hint?",
        "What happens when a tool fails?",
        "What does readOnlyHint mean?",
        "¿Qué pasa cuando falla una herramienta?",
        "No entiendo qué es isError",
    ],
}


@pytest.mark.parametrize(("intent", "question"), [(key, each) for key, many in QUESTIONS.items() for each in many])
def test_what_a_question_is_after(intent, question):
    assert intent_of(question) is intent


@pytest.mark.parametrize("pitfall", all_pitfalls(), ids=lambda pitfall: pitfall.id)
def test_each_error_is_recognised_and_explained_in_both_languages(pitfall):
    assert pitfall_in(pitfall.example) is pitfall
    assert len({"", pitfall.explanation.en, pitfall.explanation.es}) == 3


def test_a_tool_error_with_its_message_is_not_called_masked():
    assert pitfall_in('{"text": "Error executing tool divide: b cannot be zero"}') is None
    assert pitfall_in('{"text": "Error executing tool divide"}').id == "masked-exception"
