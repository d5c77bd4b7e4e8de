"""Asks delivery companies what a parcel would cost."""

import anyio

KEY = "ck-4417-violet"
FAILURES = {"timeout": TimeoutError, "refused": ConnectionRefusedError, "denied": PermissionError}

carriers = {
    "swift": {"seconds": 1, "price": 12},
    "tortoise": {"seconds": 3, "fails": "timeout"},
    "heron": {"seconds": 2, "price": 9},
}


async def ask(name: str, address: str) -> int:
    """One company's price. Raises a kind of OSError if it does not answer."""
    carrier = carriers[name]
    await anyio.sleep(carrier["seconds"])
    if "fails" in carrier:
        raise FAILURES[carrier["fails"]](f"GET https://{name}.test/price?key={KEY}&to={address} failed")
    return carrier["price"]
