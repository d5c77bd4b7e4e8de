"""The bank that charges customers' cards."""

import anyio

# Every charge that was made: who paid, and how much.
charges: list[list] = []
declines = False


class DeclinedError(Exception):
    """Nothing was charged."""


async def charge(user: str, amount: int) -> str:
    """Takes a second, and returns the number of the receipt."""
    await anyio.sleep(1)
    if declines:
        raise DeclinedError
    charges.append([user, amount])
    return f"R-{len(charges)}"
