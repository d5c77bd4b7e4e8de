"""An uptime service. Each scenario sets its key, its record and how it fails."""

from typing import Any

_key = "bk_demo_7731"
record: dict[str, Any] = {"up": True, "latency_ms": 84, "webhook_secret": "wh_demo_5512"}
fails_with = 0
garbled = False


class ServiceError(Exception):
    def __init__(self, status: int, url: str) -> None:
        super().__init__(f"{status} from {url}")
        self.status = status


def api_key() -> str:
    return _key


async def fetch(site: str, key: str) -> dict[str, Any]:
    url = f"https://beacon.example/sites/{site}?key={key}"
    if key != _key:
        raise ServiceError(401, url)
    if fails_with:
        raise ServiceError(fails_with, url)
    if garbled:
        raise ValueError(f"No JSON in the answer from {url}")
    return {"site": site, **record, "self": url}
