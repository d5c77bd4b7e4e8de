"""The theatre's payment page, and its ticket printer."""

import secrets

# The show of each payment that was started, by the payment's id.
started: dict[str, str] = {}
# The payments that users have completed in their browsers.
paid: list[str] = []
# One entry for each time that tickets were printed: the payment's id.
printed: list[str] = []
# A scenario can choose the ids of the next payments.
next_ids: list[str] = []


def start(show: str) -> str:
    """Start a payment, and return its id."""
    payment = next_ids.pop(0) if next_ids else secrets.token_hex(8)
    started[payment] = show
    return payment


def url(payment: str) -> str:
    return f"https://pay.theatre.test/{payment}"


def is_paid(payment: str) -> bool:
    return payment in paid


def print_tickets(payment: str) -> None:
    printed.append(payment)
