import json
from collections.abc import Iterator

from academy.grading.case import Case

FIGURES = {"adults": 310, "children": 95}


def text_is_json(case: Case) -> Iterator[None]:
    reply = case.call("visitors", {"month": 3})
    yield
    reply.require("success")
    try:
        figures = json.loads(reply.text)
    except ValueError:
        figures = None
    case.expect(figures == FIGURES, "text", wanted=json.dumps(FIGURES), text=reply.text[:200])
