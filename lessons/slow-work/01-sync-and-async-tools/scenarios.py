from collections.abc import Iterator

from academy.grading.case import Case

FUNCTIONS = {"find_place": ["locate"], "survey": ["read_survey"], "draw_map": ["locate", "draw"]}


def _prepare(case: Case) -> tuple[str, int, dict[str, str]]:
    place, edition = case.word("harbour"), case.word("spring")
    square, height, seconds = f"C{case.number(4, 1, 99)}", case.number(12, 1, 900), case.number(4, 3, 8)
    case.seed({"atlas.squares": {place: square}, "atlas.heights": {place: height}})
    case.seed({"atlas.edition": edition, "atlas.blocking_seconds": seconds})
    answers = {
        "find_place": square,
        "survey": f"{place} is {height} m above the sea",
        "draw_map": f"{edition}-{square}.png",
    }
    return place, seconds, answers


def same_answers(case: Case) -> Iterator[None]:
    place, _, answers = _prepare(case)
    # Each hidden variant calls one tool, so that another tool's use of `atlas` cannot stand in for its own.
    tools = case.each(list(answers), [[tool] for tool in answers])
    replies = {tool: case.call(tool, {"place": place}) for tool in tools}
    called = case.probe("atlas.called")
    yield
    for tool, reply in replies.items():
        reply.require("success").require_match("text", answers[tool])
        for function in FUNCTIONS[tool]:
            case.expect(function in called.value, "not-called", tool=tool, function=function)


def _overlap(case: Case, *tools: str) -> Iterator[None]:
    place, seconds, answers = _prepare(case)
    own_work = {"find_place": 1, "survey": seconds, "draw_map": 1 + seconds}
    replies = [case.call(tool, {"place": place}, wait=0) for tool in tools]
    yield
    for tool, reply in zip(tools, replies, strict=True):
        reply.require("success").require_match("text", answers[tool])
        on_time = reply.seconds <= own_work[tool] + 0.5
        case.expect(on_time, "held-up", call=reply.call, seconds=reply.seconds, own=own_work[tool])


def during_a_survey(case: Case) -> Iterator[None]:
    # The lookup goes first: a blocked loop would also delay the moment from which a later request is timed.
    yield from _overlap(case, "find_place", "survey", "survey")


def during_a_drawing(case: Case) -> Iterator[None]:
    yield from _overlap(case, "draw_map", "draw_map", "draw_map")
