from collections.abc import Iterator

from academy.grading.case import Case

# All that the SDK says of an exception that it masked.
MASKED = ("Error creating resource from template {}", "Error reading resource {}")


def offline(case: Case) -> Iterator[None]:
    number, password, text = case.number(12, 1, 999), case.word("demo_4242"), f"Wind: {case.word('light')}."
    case.seed({"archive.entries": {str(number): text}, "archive.online": False, "archive.password": password})
    uri = f"logbook://entries/{number}"
    down = case.request("resources/read", {"uri": uri})
    case.seed({"archive.online": True})
    back = case.request("resources/read", {"uri": uri})
    yield
    down.require("protocol_error").require_absence(password, "archive.internal")
    down.require_match("error", {"code": -32603})
    case.expect(down.text not in ("", *(form.format(uri) for form in MASKED)), "masked", text=down.text)
    back.require("success").require_match("result", {"contents": [{"text": text}]})
