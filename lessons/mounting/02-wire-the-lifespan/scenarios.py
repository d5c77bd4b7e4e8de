import re
from collections.abc import Iterator

from academy.grading.case import Case

IN_ORDER = ["database opened", "index built", "index saved", "database closed"]


def start_and_stop(case: Case) -> Iterator[None]:
    found = case.call("search", {"word": "emma"})
    counted = case.http("GET /api/count")
    yield
    found.require("success")
    counted.require_match("status", 200)
    events = re.findall(rf"\[({'|'.join(IN_ORDER)})\]", case.output)
    case.expect(events == IN_ORDER, "order", wanted=", ".join(IN_ORDER), events=", ".join(events))
