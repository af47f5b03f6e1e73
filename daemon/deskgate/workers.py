"""Runs blocking work off the event loop."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple, cast

from deskgate.limits import CALLS_PER_CALLER

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

# Threads start on demand. There is room for one caller to hang all its calls on a dead
# network drive while the others go on.
_pool = ThreadPoolExecutor(2 * CALLS_PER_CALLER, thread_name_prefix="deskgate-worker")


def in_worker(function: Callable[[*Ts], T], *arguments: *Ts) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_pool, function, *arguments)


async def call(function: Callable[[*Ts], T | Awaitable[T]], *arguments: *Ts) -> T:
    """Run an `async def` function on the loop, and any other in a worker thread."""
    if inspect.iscoroutinefunction(function):
        return cast(T, await function(*arguments))
    result = await in_worker(function, *arguments)
    return cast(T, await result) if inspect.isawaitable(result) else result
