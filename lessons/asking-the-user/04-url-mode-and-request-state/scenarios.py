from collections.abc import Iterator

from academy.grading.case import Case

LINKS = {"elicitation": {"url": {}}}


def _seed_ids(case: Case, show: str) -> list[str]:
    ids = [case.word("p1"), case.word("p2")]
    case.seed({"theatre.shows": [show], "payments.next_ids": ids})
    case.client(capabilities=LINKS)
    return ids


def pays(case: Case) -> Iterator[None]:
    show = case.word("Hamlet")
    payment = _seed_ids(case, show)[0]
    first = case.call("buy", {"show": show})
    early = case.answer(first)
    before = case.probe("payments.printed")
    case.seed({"payments.paid": [payment]})
    last = case.answer(early)
    after, started = case.probe("payments.printed"), case.probe("payments.started")
    yield
    for reply in (first, early):
        reply.require("input_required")
        reply.require_match("question", {"mode": "url", "url": f"https://pay.theatre.test/{payment}"})
    before.require([])
    last.require("success")
    after.require([payment])
    started.require({payment: show})


def repeated(case: Case) -> Iterator[None]:
    one, two = _seed_ids(case, "Hamlet")
    first, second = case.call("buy", {"show": "Hamlet"}), case.call("buy", {"show": "Hamlet"})
    case.seed({"payments.paid": [one]})
    unpaid = case.answer(second)
    served = [case.answer(first)]
    case.seed({"payments.paid": [one, two]})
    served += [case.answer(unpaid), case.answer(first)]
    printed = case.probe("payments.printed")
    yield
    unpaid.require("input_required").require_match("question", {"url": f"https://pay.theatre.test/{two}"})
    for reply in served:
        reply.require("success")
    printed.require([one, two])
