"""The label printer. It does whatever it is told."""

jobs: list[dict] = []


def submit(names: list[str], copies: int, width: float, waterproof: bool) -> None:
    jobs.append({"names": names, "copies": copies, "width": width, "waterproof": waterproof})
