"""The ferry's seats and its payment gateway. Each scenario sets how the gateway behaves."""

import anyio

held: list[str] = []
charged: list[str] = []

gateway_seconds = 0.2
gateway_down = False
gateway_key = "sk_demo_4242"


class GatewayError(Exception):
    pass


async def hold_seat(passenger: str) -> None:
    await anyio.sleep(0.01)
    held.append(passenger)


async def release_seat(passenger: str) -> None:
    await anyio.sleep(0.01)
    held.remove(passenger)


async def charge(passenger: str) -> None:
    """A charge that fails or is cancelled takes no money."""
    if gateway_down:
        raise GatewayError(f"503 from https://pay.internal/charge?key={gateway_key}")
    await anyio.sleep(gateway_seconds)
    charged.append(passenger)
