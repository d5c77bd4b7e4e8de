from collections.abc import Iterator

from academy.grading.case import Case

SERVER = {"$ref": "museum.server"}
LINK = {"name": "Floor plan", "uri": "museum://plan"}


def _listing(case: Case, sizes: list[int], cursors: list[str]) -> Iterator[None]:
    known = iter(["find_work", "describe_work", "opening_hours", "book_tour", "find_room"])
    pages = [[case.word(next(known, "")) for _ in range(size)] for size in sizes]
    case.seed({"museum.pages": pages, "museum.cursors": cursors})
    # The second listing shows any names that were kept from the first.
    replies = [case.invoke("tool_names", SERVER) for _ in range(2 if case.hidden else 1)]
    yield
    for reply in replies:
        reply.require("returned").require_match("value", [name for page in pages for name in page])


def _calling(case: Case, blocks: list[str | dict[str, str] | None]) -> Iterator[None]:
    name, arguments = case.word("describe_work"), {case.word("number"): case.number(12, 1, 999)}
    case.seed({"museum.pages": [[name]], "museum.cursors": [], "museum.blocks": blocks})
    reply = case.invoke("call_for_text", SERVER, name, arguments)
    yield
    reply.require("returned")
    calls = [message.get("params", {}) for message in case.sent if message.get("method") == "tools/call"]
    case.expect([(call.get("name"), call.get("arguments")) for call in calls] == [(name, arguments)], "one-call")
    reply.require_match("value", "\n".join(text for text in blocks if isinstance(text, str)))


def every_page(case: Case) -> Iterator[None]:
    sizes = case.each([2, 2, 1], [[1, 3, 2, 2], [3, 1, 1, 2, 1, 2]])
    yield from _listing(case, sizes, [case.word(f"b7Qx{number}") for number in range(len(sizes) - 1)])


def one_page(case: Case) -> Iterator[None]:
    yield from _listing(case, [case.number(3, 1, 5)], [])


def odd_pages(case: Case) -> Iterator[None]:
    yield from _listing(case, [1, 0, 2], case.each(["b7Qx", ""], [["", case.word("")]]))


def mixed_content(case: Case) -> Iterator[None]:
    title, room = case.word("A harbour at dawn."), case.word("Room 4.")
    others = [[title, None, room, LINK, case.word("")], [f" {title}", "", room, room, f"{title} "]]
    yield from _calling(case, case.each([None, title, room], others))


def no_text(case: Case) -> Iterator[None]:
    yield from _calling(case, case.each([None], [[]]))
