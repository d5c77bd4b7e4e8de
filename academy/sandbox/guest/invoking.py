"""The client and script roles: import the learner's file and call its functions, all on one event loop."""

import asyncio
import inspect
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack
from types import ModuleType
from typing import Any

import anyio
from mcp import Client

from . import faults, host, replies, steps, tap, values, workspace
from .loop import DeadlockError, outside_the_loop, running_loop

# An Invoke that has not finished after this much virtual time never will.
_PATIENCE_SECONDS = 3600
_CLEAN_UP_SECONDS = 30


def run_script(file_name: str, plan: Mapping[str, Any]) -> str:
    return run(file_name, plan, as_main=not plan["steps"])


def run(file_name: str, plan: Mapping[str, Any], *, as_main: bool = False) -> str:
    module = workspace.new_module("__main__" if as_main else file_name.removesuffix(".py"), file_name)
    with tap.recording():
        try:
            workspace.execute(module)
        except SystemExit as leaving:
            if not as_main or leaving.code not in (0, None):
                raise
        if plan["steps"]:
            anyio.run(_take_steps, module, plan["steps"])
    return "finished"


async def _take_steps(module: ModuleType, planned: Sequence[Mapping[str, Any]]) -> None:
    async for index, step in steps.take(planned, ("invoke",)):
        await _Invocation(module, index, step).see_through()


class _Invocation:
    def __init__(self, module: ModuleType, index: int, step: Mapping[str, Any]) -> None:
        self._module, self._index, self._step = module, index, step
        self._has_outcome = False

    async def see_through(self) -> None:
        loop = running_loop()
        task = loop.create_task(self._connect_and_call())
        await loop.settle(_PATIENCE_SECONDS, until=task.done)
        if not task.done():
            self._has_outcome = True  # Whatever our cancelling provokes is not the function's own doing.
            task.cancel()
            await loop.settle(_CLEAN_UP_SECONDS, until=task.done)

    async def _connect_and_call(self) -> None:
        try:
            async with AsyncExitStack() as connections:
                args = await _argument(self._step["args"], connections)
                kwargs = {name: await _argument(value, connections) for name, value in self._step["kwargs"].items()}
                await self._call(args, kwargs)
        except Exception as error:
            self._raised(error)

    async def _call(self, args: list[Any], kwargs: dict[str, Any]) -> None:
        try:
            function: Any = self._module
            for name in self._step["function"].split("."):
                function = getattr(function, name)
            if inspect.iscoroutinefunction(function):
                result = function(*args, **kwargs)
            else:
                # A plain function may start a loop of its own, as it could if a script had called it.
                with outside_the_loop():
                    result = function(*args, **kwargs)
            if inspect.isawaitable(result):
                result = await result
            self._conclude("returned", text := values.to_json(result))
            replies.note(self._index, value=replies.parse(text))
        except (Exception, asyncio.CancelledError) as error:
            self._raised(error)

    def _raised(self, error: BaseException) -> None:
        error = faults.unwrap(error)
        if isinstance(error, MemoryError):
            faults.report(error, fatal=False)
        if not isinstance(error, DeadlockError):
            self._conclude("raised", faults.describe(error), faults.line_of(error))

    def _conclude(self, kind: str, text: str, line: int | None = None) -> None:
        if not self._has_outcome:
            self._has_outcome = True
            host.emit(kind, text, line=line)


async def _argument(value: Any, connections: AsyncExitStack) -> Any:
    match value:
        case {"$ref": str(name)} if len(value) == 1:
            return values.resolve(name)
        case {"$client": str(name)} if len(value) == 1:
            return await connections.enter_async_context(Client(values.resolve(name)))
        case dict():
            return {key: await _argument(item, connections) for key, item in value.items()}
        case list():
            return [await _argument(item, connections) for item in value]
    return value
