"""What a server asks the user in the middle of a call, and the line that answers it. Both may be any JSON at all."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from academy.grading.jsonish import as_object, dump
from academy.grading.wire import Pair, message_line
from academy.learn.playground.listings import Field, fields_of

ACTIONS = ("accept", "decline", "cancel")
_ELICITATION = "elicitation/create"
_MOST_QUESTIONS = 10


@dataclass(frozen=True)
class Question:
    # The server's name for it, among several that are asked at once.
    key: str
    message: str
    fields: tuple[Field, ...] = ()
    # Where the user is asked to go, in place of filling in a form.
    url: str = ""


@dataclass(frozen=True)
class Asking:
    questions: tuple[Question, ...]
    # The message that will carry the answers, as JSON. The page sends it back with them.
    envelope: str


def asking_in(pairs: Sequence[Pair]) -> Asking | None:
    """The questions that are still open at the end of a turn."""
    pairs = [pair for pair in pairs if not pair.is_outgoing]
    answered = [pair.request.get("id") for pair in pairs if "result" in pair.request]
    for pair in reversed(pairs):
        if pair.outcome == "input_required":
            return _asked_in_a_result(pair)
        if pair.is_question and pair.reply["method"] == _ELICITATION and pair.reply["id"] not in answered:
            return Asking((_question("", pair.reply),), dump({"id": pair.reply["id"]}))
    return None


def answer_line(
    envelope: Mapping[str, Any], action: str, contents: Mapping[str, dict[str, Any] | None], *, id: int
) -> str:
    """`contents` has what was typed for each question, by its key, or None for one that had no form."""
    answers = {
        key: {"action": action} | ({"content": content} if action == "accept" and content is not None else {})
        for key, content in contents.items()
    }
    if "method" not in envelope:
        return message_line(id=envelope.get("id"), result=answers.get("", {"action": action}))
    params = as_object(envelope.get("params")) | ({"inputResponses": answers} if answers else {})
    return message_line(id=id, method=envelope["method"], params=params)


def _asked_in_a_result(pair: Pair) -> Asking | None:
    """The current revision ends the call with its questions, and the client sends the call again with the answers."""
    result = as_object(pair.reply.get("result"))
    requests = {key: as_object(request) for key, request in as_object(result.get("inputRequests")).items()}
    if len(requests) > _MOST_QUESTIONS or any(each.get("method") != _ELICITATION for each in requests.values()):
        return None
    earlier = as_object(pair.request.get("params"))
    params = {name: value for name, value in earlier.items() if name not in ("inputResponses", "requestState")}
    if "requestState" in result:
        params["requestState"] = result["requestState"]
    questions = tuple(_question(key, request) for key, request in requests.items())
    return Asking(questions, dump({"method": pair.request.get("method"), "params": params}))


def _question(key: str, request: Mapping[str, Any]) -> Question:
    params = as_object(request.get("params"))
    fields = fields_of(as_object(params.get("requestedSchema")))
    return Question(key, str(params.get("message", "")), fields, str(params.get("url", "")))
