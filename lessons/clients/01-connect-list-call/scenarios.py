from collections.abc import Iterator

from academy.grading.case import Case

SERVER = {"$ref": "museum.server"}


def _listing(case: Case, sizes: list[int], cursors: list[str]) -> Iterator[None]:
    known = iter(["find_work", "describe_work", "opening_hours", "book_tour", "find_room"])
    pages = [[case.word(next(known, "")) for _ in range(size)] for size in sizes]
    case.seed({"museum.pages": pages, "museum.cursors": cursors})
    reply = case.invoke("tool_names", SERVER)
    yield
    reply.require("returned").require_match("value", [name for page in pages for name in page])


def _calling(case: Case, blocks: list[str | None]) -> Iterator[None]:
    name, arguments = case.word("describe_work"), {case.word("number"): case.number(12, 1, 999)}
    case.seed({"museum.pages": [[name]], "museum.cursors": [], "museum.blocks": blocks})
    reply = case.invoke("call_for_text", SERVER, name, arguments)
    yield
    reply.require("returned")
    calls = [message.get("params", {}) for message in case.sent if message.get("method") == "tools/call"]
    case.expect([(call.get("name"), call.get("arguments")) for call in calls] == [(name, arguments)], "one-call")
    reply.require_match("value", "\n".join(text for text in blocks if text is not None))


def every_page(case: Case) -> Iterator[None]:
    sizes = case.pick([2, 2, 1], [[1, 3, 2, 2], [3, 1, 1, 2, 1, 2]])
    yield from _listing(case, sizes, [case.word(f"b7Qx{number}") for number in range(len(sizes) - 1)])


def one_page(case: Case) -> Iterator[None]:
    yield from _listing(case, [case.number(3, 1, 5)], [])


def odd_pages(case: Case) -> Iterator[None]:
    yield from _listing(case, [1, 0, 2], case.pick(["b7Qx", ""], [["", case.word("")]]))


def mixed_content(case: Case) -> Iterator[None]:
    title, room = case.word("A harbour at dawn."), case.word("Room 4.")
    yield from _calling(case, case.pick([None, title, room], [[title, None, room, None, case.word("")]]))


def no_text(case: Case) -> Iterator[None]:
    yield from _calling(case, case.pick([None], [[]]))
