"""A shared telescope. Each scenario sets the weather and how long a release takes."""

import anyio

next_booking = 1
reserved: list[int] = []
released: list[int] = []
taken: list[str] = []

clear_frames = 100
release_seconds = 1.0


class CloudError(Exception):
    pass


async def reserve() -> int:
    global next_booking
    await anyio.sleep(1)
    booking, next_booking = next_booking, next_booking + 1
    reserved.append(booking)
    return booking


async def expose(booking: int, target: str) -> None:
    await anyio.sleep(2)
    if booking not in reserved:
        raise RuntimeError("The telescope is not reserved")
    if len(taken) >= clear_frames:
        raise CloudError
    taken.append(target)


async def release(booking: int) -> None:
    await anyio.sleep(release_seconds)
    released.append(booking)
    reserved.remove(booking)
