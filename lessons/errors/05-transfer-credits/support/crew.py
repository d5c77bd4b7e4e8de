"""The crew's ledger. Each scenario starts it with its own balances."""

from uuid import uuid4

balances: dict[str, float] = {"Em": 200, "Bru": 80}


def new_transfer_id() -> str:
    return f"tx_{uuid4().hex[:8]}"
