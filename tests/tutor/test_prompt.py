import json

import pytest

from academy.content.text import Text
from academy.grading.verdict import Exchange, ScenarioResult, Verdict
from academy.tutor.client import ModelError
from academy.tutor.prompt import tutor_messages
from academy.tutor.rubric import parse_review, review_messages
from academy.tutor.situation import PastTurn, Situation

CRITERIA = {"clear": "The error is clear."}
OPINION = {"reason": "It\nis.", "verdict": "met"}


@pytest.mark.parametrize("budget", [4_000, 16_000])
@pytest.mark.parametrize("filler", ["x", "`", "\n"])
def test_a_prompt_keeps_to_its_budget_and_keeps_the_question_and_the_failure(divide, budget, filler):
    flood = filler * 60_000
    wire = (Exchange(flood, flood, "success"),) * 50
    failure = ScenarioResult("zero", Text("Zero"), Text(), Text(), True, "failed", wire=wire, output=flood, log=flood)
    situation = Situation(divide, "en", source=flood, verdict=Verdict("failed", (failure,) * 20))

    messages = tutor_messages("Why?" + "?" * 1996, situation, [PastTurn(flood, flood)] * 6, budget=budget)

    for prompt in (messages, review_messages(CRITERIA, situation, budget=budget)):
        assert sum(len(message["content"]) for message in prompt) <= budget
    assert "Why?" in messages[-1]["content"]
    assert "FAILED: Zero" in messages[-1]["content"]
    assert "Make `divide(a, b)`" in messages[0]["content"]


def test_a_review_may_come_inside_a_fence():
    [opinion] = parse_review(f"```json\n{json.dumps({'clear': OPINION})}\n```", CRITERIA)

    assert (opinion.criterion, opinion.verdict, opinion.reason) == ("The error is clear.", "met", "It is.")


@pytest.mark.parametrize(
    "review",
    [
        "Looks good!",
        {},
        {"other": OPINION},
        {"clear": OPINION, "passed": True},
        {"clear": "met"},
        {"clear": {"verdict": "met"}},
        {"clear": OPINION | {"verdict": "excellent"}},
        {"clear": OPINION | {"verdict": ["met"]}},
        {"clear": OPINION | {"reason": " "}},
        {"clear": OPINION | {"xp": 100}},
    ],
)
def test_a_review_that_breaks_the_schema_is_refused(review):
    with pytest.raises(ModelError, match="malformed"):
        parse_review(json.dumps(review), CRITERIA)
