from collections.abc import Iterator
from urllib.parse import quote

from academy.grading.case import Case
from academy.grading.jsonish import as_object, dump
from academy.grading.readings import Reply


def _times(case: Case) -> list[str]:
    minute = case.number(15, 0, 59)
    return [f"{hour:02}:{minute:02}" for hour in range(7, 15)]


def _uri(stop: str) -> str:
    return "trams://departures/" + quote(stop, safe="")


def _open(case: Case, state: dict[str, object]) -> None:
    """Add the data once the server is running, where a resource registered for each item would miss it."""
    case.request("resources/templates/list")
    case.seed(state)


def _require_lines(case: Case, reply: Reply, wanted: list[str]) -> None:
    reply.require("success").require_match("result", {"contents": [{"text": {"$type": "string"}}]})
    found = as_object(reply.result["contents"][0])["text"].splitlines()
    case.expect(found == wanted, "wrong-lines", call=reply.call, found=dump(found), wanted=dump(wanted))


def any_stop(case: Case) -> Iterator[None]:
    stop, times = f"Old {case.word('Mill')}", _times(case)
    _open(case, {"trams.timetable": {stop: times}})
    reply = case.request("resources/read", {"uri": _uri(stop)})
    yield
    _require_lines(case, reply, times[:3])


def with_limit(case: Case) -> Iterator[None]:
    stop, times, limit = case.word("Harbour"), _times(case), case.each(5, (1, 20))
    _open(case, {"trams.timetable": {stop: times}})
    reply = case.request("resources/read", {"uri": f"{_uri(stop)}?limit={limit}"})
    yield
    _require_lines(case, reply, times[:limit])


def guides(case: Case) -> Iterator[None]:
    paths = [f"{case.word('fares')}/children.md", f"{case.word('map')}.md", f"lines/{case.word('night')}/2/stops.md"]
    texts = {path: f"Guide {number}: ask the {case.word('driver')}." for number, path in enumerate(paths, 1)}
    _open(case, {"trams.guides": texts})
    replies = {path: case.request("resources/read", {"uri": f"trams://guides/{path}"}) for path in paths}
    yield
    for path, reply in replies.items():
        _require_lines(case, reply, [texts[path]])


def index(case: Case) -> Iterator[None]:
    stops = [f"Old {case.word('Mill')}", f"H{case.word('arbour')}", f"Zoo/{case.word('Park')}"]
    times = _times(case)
    case.request("resources/read", {"uri": "trams://stops"})
    _open(case, {"trams.timetable": dict.fromkeys(stops, times)})
    reply = case.request("resources/read", {"uri": "trams://stops"})
    followed = case.request("resources/read", {"uri": _uri(stops[-1])})
    yield
    _require_lines(case, reply, [_uri(stop) for stop in stops])
    _require_lines(case, followed, times[:3])
