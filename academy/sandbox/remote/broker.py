"""What web nodes and graders keep in Redis: Huey's queue and results, and signs that each side is still there.

Huey forgets a task once a worker has taken it. So each side renews keys that soon expire, and the other can tell when
it has died.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from huey import RedisExpireHuey
from huey.registry import Message
from huey.serializer import Serializer
from pydantic import TypeAdapter
from redis import ConnectionPool, Redis

from academy.sandbox.jobs import Job
from academy.sandbox.limits import Usage
from academy.sandbox.runtime import Runtime
from academy.sandbox.transcripts import Transcript

RENEWAL_SECONDS = 1
SILENCE_SECONDS = 5
_RESULT_SECONDS = 120


@dataclass(frozen=True)
class Progress:
    grader: str
    usage: Usage


@dataclass(frozen=True)
class Outcome:
    """A job's transcripts, or else why the grader has none."""

    usage: Usage
    transcripts: tuple[Transcript, ...] = ()
    error: str = ""


JOB, PROGRESS, OUTCOME = TypeAdapter(Job), TypeAdapter(Progress), TypeAdapter(Outcome)


class _JsonSerializer(Serializer):  # type: ignore[misc]
    """Huey's default is pickle, which would let a grader that was broken into run code on the web nodes."""

    def _serialize(self, data: object) -> bytes:
        return json.dumps({"message" if isinstance(data, Message) else "value": data}).encode()

    def _deserialize(self, data: bytes) -> object:
        parsed = json.loads(data)
        return Message(*parsed["message"]) if "message" in parsed else parsed["value"]


class Broker:
    """Every method may raise RedisError. A grader passes the function that runs a task, and a web node passes none."""

    def __init__(self, url: str, runtime: Runtime, run: Callable[[str, Any], object] | None = None) -> None:
        # Releases with different runtimes use different queues, so that they can overlap during an upgrade.
        self._name = f"academy{runtime.digest}"
        connections = ConnectionPool.from_url(url, socket_connect_timeout=2, socket_timeout=SILENCE_SECONDS)
        self._redis: Any = Redis(connection_pool=connections)
        self.huey = RedisExpireHuey(
            self._name,
            connection_pool=connections,
            serializer=_JsonSerializer(),
            expire_time=_RESULT_SECONDS,
            notify_result=True,
        )

        def run_job(key: str, job: object) -> object:
            return run(key, job) if run else None

        self.send = self.huey.task()(run_job)

    def announce(self, grader: str, sandboxes: int) -> None:
        """Say that a grader is alive. Redis's clock is used, since those of the machines may differ."""
        now, _ = self._redis.time()
        self._redis.zadd(f"{self._name}:graders", {f"{grader}:{sandboxes}": now})
        self._redis.zremrangebyscore(f"{self._name}:graders", 0, now - _RESULT_SECONDS)

    def graders(self) -> dict[str, int]:
        """How many sandboxes each living grader has."""
        now, _ = self._redis.time()
        members = self._redis.zrangebyscore(f"{self._name}:graders", now - SILENCE_SECONDS, "+inf")
        return {name: int(sandboxes) for name, sandboxes in (member.decode().split(":") for member in members)}

    def want(self, key: str) -> None:
        self._redis.set(f"{self._name}:wanted:{key}", 1, ex=SILENCE_SECONDS)

    def withdraw(self, key: str) -> None:
        self._redis.delete(f"{self._name}:wanted:{key}", f"{self._name}:progress:{key}")

    def is_wanted(self, key: str) -> bool:
        return bool(self._redis.exists(f"{self._name}:wanted:{key}"))

    def report(self, key: str, progress: Progress) -> None:
        self._redis.set(f"{self._name}:progress:{key}", PROGRESS.dump_json(progress), ex=_RESULT_SECONDS)

    def progress(self, key: str) -> Progress | None:
        """None until a grader has taken the job."""
        stored = self._redis.get(f"{self._name}:progress:{key}")
        return PROGRESS.validate_json(stored) if stored else None

    def close(self) -> None:
        self._redis.connection_pool.disconnect()
