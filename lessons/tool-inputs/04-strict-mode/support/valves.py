"""The greenhouse's valves. Water that has been poured cannot be taken back."""

opened: list[dict] = []


def open_valve(bed: int, litres: float, fertilise: bool, minutes: int) -> None:
    opened.append({"bed": bed, "litres": litres, "fertilise": fertilise, "minutes": minutes})
