from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from academy.grading.case import Case
from academy.grading.jsonish import as_object, close, is_number, mentions
from academy.grading.readings import Reply, State

VISIBLE = {"Em": 200, "Bru": 80}
ALIASES = ("Ada", "Bao", "Cleo", "Dev", "Eli", "Fen", "Gil", "Hana", "Ivo", "Jun", "Kai", "Luz", "Max", "Noa", "Oli")
CENT = 0.01
# Amounts that `int(amount * 100)` makes a cent short. Left to chance, that mistake would fail only some Checks.
INEXACT = [count / 100 for count in range(101, 5000) if count % 10 and int(count / 100 * 100) < count]


@dataclass
class Transfer:
    before: dict[str, float]
    sender: str
    recipient: str
    amount: Any
    reply: Reply
    after: State


def send(case: Case, before: dict[str, float], sender: str, recipient: str, amount: Any) -> Transfer:
    # A program may try itself out on Em and Bru as it starts, so the balances are set again once it is serving.
    case.seed({"crew.balances": VISIBLE | before})
    case.pause(0)
    case.seed({"crew.balances": before})
    reply = case.call("transfer_credits", {"from_alias": sender, "to_alias": recipient, "amount": amount})
    return Transfer(before, sender, recipient, amount, reply, case.probe("crew.balances"))


class DrawnCrew:
    """The same members for a whole variant, since a program may note who they are as it starts."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.sender, self.recipient, self.bystander, self.stranger = case.random.sample(ALIASES, 4)

    def send(self, amount: float, sender_has: float, recipient_has: float, *, to: str = "") -> Transfer:
        bystander_has = self.case.number(0, 1, 150)
        before = [(self.sender, sender_has), (self.recipient, recipient_has), (self.bystander, bystander_has)]
        self.case.random.shuffle(before)
        return send(self.case, dict(before), self.sender, to or self.recipient, amount)


def cents(case: Case, low: int, high: int) -> float:
    """Both decimals count, so that rounding always shows."""
    return round(case.number(0, low, high) + case.number(0, 0, 9) / 10 + case.number(0, 1, 9) / 100, 2)


def happy_path(case: Case) -> Iterator[None]:
    if case.hidden:
        crew, everything = DrawnCrew(case), case.pick(0, INEXACT)
        transfers = [
            crew.send(cents(case, 1000, 5000), case.number(0, 6000, 9000), case.number(0, 1, 79)),
            crew.send(everything, everything, 0),
            crew.send(CENT, cents(case, 1, 199), cents(case, 1, 500)),
        ]
    else:
        transfers = [send(case, VISIBLE, "Em", "Bru", 50)]
    yield
    ids = []
    for transfer in transfers:
        reply, body = transfer.reply, as_object(transfer.reply.body)
        case.expect(body.get("ok") is not False, "refused-good", call=reply.call, balances=transfer.before)
        reply.require("success")
        case.expect(body.get("ok") is True, "no-ok", call=reply.call, text=reply.text)
        case.expect(is_label(body.get("transfer_id")), "no-transfer-id", call=reply.call)
        case.expect(body["transfer_id"] not in ids, "repeated-id", found=body["transfer_id"])
        ids.append(body["transfer_id"])
        wanted = dict(transfer.before)
        wanted[transfer.sender] = round(wanted[transfer.sender] - transfer.amount, 2)
        wanted[transfer.recipient] = round(wanted[transfer.recipient] + transfer.amount, 2)
        found = transfer.after.value
        case.expect(same_balances(found, wanted), "not-moved", call=reply.call, found=found, wanted=wanted)


def unknown_recipient(case: Case) -> Iterator[None]:
    if case.hidden:
        crew = DrawnCrew(case)
        transfers = [
            crew.send(cents(case, 1, 49), cents(case, 50, 900), cents(case, 1, 900), to=stranger)
            for stranger in (crew.stranger, case.word(""))
        ]
    else:
        transfers = [send(case, VISIBLE, "Em", "nobody", 50)]
    yield
    for transfer in transfers:
        require_refusal(case, transfer, "unknown-recipient")


def negative_amount(case: Case) -> Iterator[None]:
    if case.hidden:
        crew, amounts = DrawnCrew(case), (-CENT, -case.number(0, 11, 99))
        transfers = [crew.send(amount, cents(case, 100, 900), cents(case, 100, 900)) for amount in amounts]
    else:
        transfers = [send(case, VISIBLE, "Em", "Bru", -10)]
    yield
    for transfer in transfers:
        require_refusal(case, transfer, "negative-amount")


def insufficient_funds(case: Case) -> Iterator[None]:
    if case.hidden:
        crew, little, more = DrawnCrew(case), cents(case, 11, 150), case.number(0, 201, 450)
        transfers = [
            crew.send(round(little + CENT, 2), little, cents(case, 500, 900)),
            crew.send(more + case.number(0, 1, 150), more, cents(case, 1, 9)),
        ]
    else:
        transfers = [send(case, VISIBLE, "Em", "Bru", 999)]
    yield
    for transfer in transfers:
        error, balance = require_refusal(case, transfer, "insufficient-funds"), transfer.before[transfer.sender]
        case.expect(mentions(error, balance), "no-balance", call=transfer.reply.call, balance=balance)


def failures_set_iserror(case: Case) -> Iterator[None]:
    transfers = [send(case, VISIBLE, "Em", to, amount) for to, amount in (("nobody", 50), ("Bru", -10), ("Bru", 999))]
    yield
    for transfer in transfers:
        transfer.reply.require("tool_error")


def odd_requests(case: Case) -> Iterator[None]:
    odd = (("Em", "Bru", 0), ("Em", "Bru", "NaN"), ("nobody", "Bru", 50), ("Em", "Em", 50))
    transfers = [send(case, VISIBLE, *request) for request in odd]
    yield
    for transfer in transfers:
        case.expect(not transfer.reply.crashed, "crashed", call=transfer.reply.call, text=transfer.reply.text)
        if as_object(transfer.reply.body).get("ok") is not False:
            transfer.reply.require("failure")
        require_unchanged(case, transfer)


def require_refusal(case: Case, transfer: Transfer, kind: str) -> dict[str, Any]:
    reply, body = transfer.reply, as_object(transfer.reply.body)
    case.expect(not reply.crashed, "crashed", call=reply.call, text=reply.text)
    case.expect(reply.outcome != "protocol_error", "protocol-error", call=reply.call)
    # `ok: false` may come with or without `isError`.
    reply.require("success" if reply.outcome == "success" else "tool_error")
    case.expect(body.get("ok") is not True, "reported-success", call=reply.call, balances=transfer.before)
    case.expect(body, "prose", call=reply.call, text=reply.text)
    case.expect(body.get("ok") is False, "no-ok-false", call=reply.call)
    require_unchanged(case, transfer)
    error = as_object(body.get("error"))
    case.expect(is_label(code := error.get("code")), "no-code", call=reply.call)
    case.expect(is_label(error.get("message")), "no-message", call=reply.call)
    codes = case.shared.setdefault("codes", {})
    case.expect(codes.setdefault(kind, code) == code, "unstable-code", call=reply.call, found=code, first=codes[kind])
    for other, used in codes.items():
        case.expect(other == kind or used != code, "shared-code", found=code, other=other)
    return error


def require_unchanged(case: Case, transfer: Transfer) -> None:
    found, wanted = transfer.after.value, transfer.before
    case.expect(same_balances(found, wanted), "balances-changed", call=transfer.reply.call, found=found, wanted=wanted)


def is_label(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else is_number(value)


def same_balances(found: Any, wanted: dict[str, float]) -> bool:
    try:
        # float() also reads a Decimal, which a probe reports as text.
        return found.keys() == wanted.keys() and all(close(float(found[alias]), wanted[alias]) for alias in wanted)
    except (AttributeError, TypeError, ValueError, OverflowError):
        return False
