from collections.abc import Iterator

from academy.grading.case import Case
from academy.grading.jsonish import as_list, as_object, mentions
from academy.grading.readings import Reply

# Two items can have the same description, and each of them counts.
COLOURS = ("Red", "Blue", "Green", "Black", "White", "Grey", "Pink", "Brown", "Black", "Tan", "Yellow", "Black")


def _search(case: Case, count: int) -> tuple[Reply, str, list[str]]:
    word, place = case.word("umbrella"), case.word("tram")
    found = [f"{colour} {word}, left on the {place}" for colour in COLOURS[:count]]
    case.seed({"desk.items": ["wool scarf", *found]})
    return case.call("find_items", {"word": word}), word, found


def _judge(case: Case, count: int) -> Iterator[None]:
    reply, word, found = _search(case, count)
    yield
    reply.require("success")
    blocks = as_list(reply.result.get("content"))
    shown = found[:3]
    case.expect(len(blocks) == 1 + len(shown), "block-count", found=len(blocks), wanted=1 + len(shown), matches=count)
    reply.require_match("result", {"content": [{"type": "text"}, *({"text": item} for item in shown)]})
    summary = str(as_object(blocks[0]).get("text"))
    case.expect(mentions(summary, word), "no-word", text=summary, word=word)
    case.expect(not found or mentions(summary, count), "no-total", text=summary, total=count)


def no_matches(case: Case) -> Iterator[None]:
    yield from _judge(case, 0)


def few_matches(case: Case) -> Iterator[None]:
    yield from _judge(case, case.each(2, [1, 3]))


def many_matches(case: Case) -> Iterator[None]:
    yield from _judge(case, case.each(7, [4, 12]))


def for_the_model(case: Case) -> Iterator[None]:
    reply, _, _ = _search(case, 1)
    yield
    reply.require("success")
    reply.require_match("result", {"content": [{"annotations": {"audience": ["assistant"]}}, {"type": "text"}]})
