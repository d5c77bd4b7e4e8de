"""The counter: what regulars usually take, and the orders so far."""

usual = {"Em": 2}
orders: list[dict] = []


def usual_sugars(customer: str) -> int:
    return usual.get(customer, 0)


def prepare(customer: str, size: str, sugars: int) -> None:
    # A member of an Enum stands for its value.
    orders.append({"customer": customer, "size": getattr(size, "value", size), "sugars": sugars})
