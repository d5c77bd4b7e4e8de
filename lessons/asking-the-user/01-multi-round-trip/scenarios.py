from collections.abc import Iterator

from academy.grading.case import Case

SERVER = {"$ref": "box_office.mcp"}


def no_question(case: Case) -> Iterator[None]:
    show = case.word("Hamlet")
    case.seed({"theatre.shows": [show]})
    listed = case.invoke("one_round", SERVER, "list_shows", {}, None, None)
    refused = case.invoke("one_round", SERVER, "book", {"show": "Cats"}, None, None)
    yield
    listed.require("returned").require_match("value", {"text": show, "is_error": False})
    refused.require("returned").require_match("value", {"text": {"$contains": "Cats"}, "is_error": True})
    count = sum(message.get("method") == "tools/call" for message in case.sent)
    case.expect(count == 2, "one-call", rounds=2, count=count)
