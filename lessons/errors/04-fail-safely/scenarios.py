from collections.abc import Iterator

from academy.grading.case import Case


def carries_on(case: Case) -> Iterator[None]:
    passenger = case.word("Em")
    replies = []
    for seconds, down in ((600, False), (0.2, True), (0.2, False)):
        case.seed({"ferry.gateway_seconds": seconds, "ferry.gateway_down": down})
        replies.append(case.call("buy_ticket", {"passenger": passenger}))
    held, charged = case.probe("ferry.held"), case.probe("ferry.charged")
    yield
    slow, down, recovered = replies
    slow.require("tool_error")
    down.require("tool_error")
    for failure in (slow, down):
        case.expect(not failure.text.rstrip().endswith("buy_ticket:"), "empty-message")
    case.expect(slow.text != down.text, "same-message", text=slow.text)
    recovered.require("success")
    held.require([passenger])
    charged.require([passenger])
