"""The courier's bookings. Nothing here checks a parcel."""

booked: list[dict] = []


def book(label: str, kilos: float, fragile: bool) -> None:
    booked.append({"label": label, "kilos": kilos, "fragile": fragile})
