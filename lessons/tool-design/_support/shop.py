"""A bookshop's orders. A status is paid, shipped or cancelled, and a higher id is a newer order."""


def _order(customer, title, copies, cents, status, address):
    return {
        "customer": customer,
        "title": title,
        "copies": copies,
        "cents": cents,
        "status": status,
        "address": address,
        "notes": [],
    }


orders = {
    "A-1001": _order("Ana Ruiz", "Dune", 1, 1200, "shipped", "4 Mill Lane"),
    "A-1002": _order("Tom Berg", "Emma", 1, 900, "cancelled", "18 Quay Street"),
    "A-1003": _order("Ana Ruiz", "Emma", 2, 1800, "paid", "4 Mill Lane"),
    "A-1004": _order("Tom Berg", "Beloved", 1, 1500, "shipped", "18 Quay Street"),
}

# The shop's best customer.
for _number in range(1005, 1065):
    _title = ("Dune", "Emma", "Beloved")[_number % 3]
    _status = "paid" if _number == 1031 else "shipped"
    orders[f"A-{_number}"] = _order("City Library", _title, 3, 3600, _status, f"Branch {_number % 7 + 1}, Park Road")

# Copies on the shelf, by title.
stock = {"Dune": 4, "Emma": 0, "Beloved": 7}

# Money sent back, as {"order_id": ..., "cents": ...}.
refunds = []


def ask_couriers(order_id):
    """Stands for a search of the couriers' public websites."""
    return f"The parcel for {order_id} is at the local depot."
