"""The greenhouse's sensors and its one water valve."""

import anyio

# How moist each bed's soil is, in percent.
beds = {"tomatoes": 31, "basil": 58, "ají": 44}
watered: list[str] = []
valve_is_open = False


def open_valve() -> None:
    global valve_is_open
    valve_is_open = True


def close_valve() -> None:
    global valve_is_open
    valve_is_open = False


async def soak(bed: str) -> None:
    """Water one bed, which takes two seconds."""
    if not valve_is_open:
        raise RuntimeError("The valve is closed.")
    await anyio.sleep(2)
    watered.append(bed)
