"""The lab accepts every style of right answer, and refuses the plausible wrong ones."""

import pytest

from academy.grading.service import check, run_visible

HANDLER = """\
import asyncio, json, traceback
from typing import Annotated, Any, Literal, TypedDict
import crew
from crew import balances, new_transfer_id
from pydantic import BaseModel, Field
from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

mcp = MCPServer("lab")

class Ok(BaseModel):
    ok: Literal[True]
    transfer_id: str

class Failure(BaseModel):
    ok: Literal[False]
    error: dict[str, Any]

def send(body):
    return body

def fail(code, message, **data):
    return send({"ok": False, "error": {"code": code, "message": message, **data}})

@mcp.tool()
def transfer_credits(from_alias: str, to_alias: str, amount: float) -> dict:
    if to_alias not in balances:
        return fail("to_not_found", "No such recipient.")
    if amount <= 0:
        return fail("invalid_amount", "It must be positive.")
    have = balances[from_alias]
    if amount > have:
        return fail("insufficient_funds", "Too little.", balance=have)
    balances[from_alias] -= amount
    balances[to_alias] += amount
    return send({"ok": True, "transfer_id": new_transfer_id()})
"""
BALANCE = '"Too little.", balance=have'
RAISE = "    if not body['ok']:\n        raise {}\n    return body"


def edited(changes):
    source = HANDLER
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    return source


RIGHT = {
    "a plain dict": {},
    "a typed dict": {"-> dict:": "-> dict[str, Any]:"},
    "JSON in a string": {"-> dict:": "-> str:", "return body": "return json.dumps(body)"},
    "JSON after prose": {"-> dict:": "-> str:", "return body": "return 'Here {it} is: ' + json.dumps(body)"},
    "a union of models": {"-> dict:": "-> Ok | Failure:"},
    "ToolError": {"    return body": RAISE.format("ToolError(json.dumps(body))")},
    "async": {"def transfer_": "async def transfer_", "    have =": "    await asyncio.sleep(2)\n    have ="},
    "in Spanish": {"to_not_found": "sin_destinatario", BALANCE: 'f"Saldo: {have:.2f}.".replace(".", ",", 1)'},
    "numbers for codes": {'"to_not_found"': "404", '"invalid_amount"': "400", '"insufficient_funds"': "402"},
    "a nested balance": {"balance=have": "data={'sender': {'has': have}}"},
    "a strict amount": {"amount: float": "amount: Annotated[float, Field(strict=True, allow_inf_nan=False)]"},
    "rounded balances": {"-= amount": "= round(have - amount, 2)"},
    "prints": {"    have =": "    print('debug', end='')\n    have =", "mcp = ": "print('{')\nmcp = "},
    "mcp.run()": {"new_transfer_id()})\n": "new_transfer_id()})\nmcp.run()\n"},
    "a guarded run": {"new_transfer_id()})\n": "new_transfer_id()})\nif __name__ == '__main__':\n    mcp.run()\n"},
    "members noted at the start": {"mcp = ": "MEMBERS = set(balances)\nmcp = ", "not in balances": "not in MEMBERS"},
    "the balance beside the amount": {BALANCE: 'f"Too little: ({have},{amount})"'},
    "a self-test that moves credits": {
        "new_transfer_id()})\n": "new_transfer_id()})\nif __name__ == '__main__':\n"
        "    assert transfer_credits('Em', 'Bru', 50)['ok']\n    assert balances['Em'] == 150\n    mcp.run()\n"
    },
    "newer syntax than ours": {"def send": "type Body = dict\ndef send"},
}

WRONG = {
    "a failure called a success": ({'"ok": False': '"ok": True'}, "unknown-recipient", "reported-success"),
    "ok as a string": ({'"ok": False': '"ok": "false"'}, "unknown-recipient", "no-ok-false"),
    "a debit before the checks": (
        {"    balances[from_alias] -= amount\n": "", "    if to_a": "    balances[from_alias] -= amount\n    if to_a"},
        "unknown-recipient",
        "balances-changed",
    ),
    "no credit": ({"    balances[to_alias] += amount\n": ""}, "happy-path", "not-moved"),
    "a private copy": ({"mcp = ": "balances = dict(balances)\nmcp = "}, "happy-path", "not-moved"),
    "whole credits only": ({"    have =": "    amount = round(amount)\n    have ="}, "happy-path", "not-moved"),
    "truncated cents": ({"    have =": "    amount = int(amount * 100) / 100\n    have ="}, "happy-path", "not-moved"),
    "a minimum of two cents": ({"amount <= 0": "amount <= 0.01"}, "happy-path", "refused-good"),
    "an empty id": ({": new_transfer_id()": ": ''"}, "happy-path", "no-transfer-id"),
    "a traceback": (
        {'"No such recipient."': "''.join(traceback.format_stack(limit=2))"},
        "unknown-recipient",
        "traceback",
    ),
    "one code": ({'"code": code': '"code": "failed"'}, "negative-amount", "shared-code"),
    "a code that varies": ({'"to_not_found"': 'f"no_{to_alias}"'}, "unknown-recipient", "unstable-code"),
    "prose": ({"    return body": RAISE.format("ToolError('No.')")}, "unknown-recipient", "prose"),
    "a protocol error": (
        {"    return body": RAISE.format("MCPError(code=-32602, message=json.dumps(body))")},
        "unknown-recipient",
        "protocol-error",
    ),
    "a sign refused by the schema": (
        {"amount: float": "amount: Annotated[float, Field(gt=0)]"},
        "negative-amount",
        "prose",
    ),
    "the shortfall for the balance": ({"balance=have": "short=amount - have"}, "insufficient-funds", "no-balance"),
}

MEMORISED = {
    "the recipient": {"to_alias not in balances": "to_alias == 'nobody'"},
    "the crew": {"to_alias not in balances": "to_alias not in ('Em', 'Bru')"},
    "the negative amount": {"amount <= 0": "amount == -10"},
    "the large amount": {"amount > have": "amount == 999"},
    "the limit": {"amount > have": "amount > 200"},
    "the balance": {"balance=have": "balance=200"},
    "a minimum of one": {"amount <= 0": "amount < 1"},
    "the wrong account": {"amount > have": "amount > balances[to_alias]"},
}


@pytest.mark.parametrize("style", RIGHT)
def test_a_right_answer_passes(lab, pool, style):
    verdict = check(lab, edited(RIGHT[style]), pool=pool, seed=len(style))

    assert verdict.passed, verdict.failures


@pytest.mark.parametrize("mistake", WRONG)
def test_a_wrong_answer_fails_for_its_reason(lab, pool, mistake):
    changes, scenario, code = WRONG[mistake]

    verdict = check(lab, edited(changes), pool=pool, seed=len(mistake))

    assert (scenario, code) in [(failure.id, failure.code) for failure in verdict.failures]
    assert verdict.counts


@pytest.mark.parametrize("what", MEMORISED)
def test_an_answer_fitted_to_the_examples_fails_a_hidden_variant(lab, pool, what):
    verdict = check(lab, edited(MEMORISED[what]), pool=pool, seed=len(what))

    assert verdict.failures
    assert all(failure.hidden for failure in verdict.failures)


def test_run_uses_no_hidden_variant(lab, pool):
    assert run_visible(lab, edited(MEMORISED["the limit"]), pool=pool).passed


def test_stretch_goals_earn_the_bonus_and_block_nothing(lab, pool):
    plain, full = check(lab, HANDLER, pool=pool), check(lab, lab.files.solution, pool=pool)

    assert (plain.passed, plain.bonus) == (True, False)
    assert (full.passed, full.bonus) == (True, True)


def test_a_runaway_in_a_stretch_goal_does_not_block_a_pass(lab, pool):
    source = edited({"    if to_a": "    while amount == 0: print('x' * 99)\n    if to_a"})

    verdict = check(lab, source, pool=pool)

    assert (verdict.passed, verdict.bonus) == (True, False)


def test_a_flood_fails_its_own_scenario_and_hides_no_other(lab, pool):
    verdict = check(lab, edited({"    if to_a": "    while amount < 0: print('x')\n    if to_a"}), pool=pool)

    results = {result.id: result for result in verdict.scenarios if result.required}
    assert list(results) == ["happy-path", "unknown-recipient", "negative-amount", "insufficient-funds"]
    assert results["happy-path"].passed
    assert results["negative-amount"].code == "output"
    assert len(results["negative-amount"].output) < 20_000


def test_printed_text_is_shown_apart_and_changes_no_verdict(lab, pool):
    wrong = {"balance=have": "balance=0"}
    quiet = check(lab, edited(wrong), pool=pool)
    noisy = check(lab, edited(wrong | {"    if to_a": "    print('debug', end='')\n    if to_a"}), pool=pool)

    assert noisy.signature == quiet.signature == "insufficient-funds:no-balance"
    assert noisy.scenarios[0].output == "debug"
