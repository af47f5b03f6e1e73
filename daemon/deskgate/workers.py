"""Runs blocking work off the event loop."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple, cast

from deskgate.limits import CALLS_PER_CALLER

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

# Threads start on demand. There is room for one caller to hang all its calls on a dead
# network drive while the others go on.
_pool = ThreadPoolExecutor(2 * CALLS_PER_CALLER, thread_name_prefix="deskgate-worker")

_BRIEF_SECONDS = 0.002
# Waits that come to nothing take a tenth of the loop's time at most, and ten in a row at most.
_COST_OF_A_MISS = 10 * _BRIEF_SECONDS
_MOST_DEBT = 10 * _COST_OF_A_MISS
_in_debt_until = 0.0


def in_worker(function: Callable[[*Ts], T], *arguments: *Ts) -> asyncio.Future[T]:
    return asyncio.get_running_loop().run_in_executor(_pool, function, *arguments)


async def quickly_in_worker(function: Callable[[*Ts], T], *arguments: *Ts) -> T:
    return await quick_result(_pool.submit(function, *arguments))


async def quick_result(future: Future[T]) -> T:
    """Of work that is quick unless a drive hangs. The loop stands still for it, very briefly.

    Threads that run side by side trade the interpreter at every system call, which takes nearly
    as long as the work.
    """
    global _in_debt_until
    now = time.monotonic()
    if _in_debt_until - now < _MOST_DEBT:
        try:
            future.exception(_BRIEF_SECONDS)
        except TimeoutError:
            _in_debt_until = max(_in_debt_until, now) + _COST_OF_A_MISS
        else:
            return future.result()
    return await asyncio.wrap_future(future)


async def call(function: Callable[[*Ts], T | Awaitable[T]], *arguments: *Ts) -> T:
    """Run an `async def` function on the loop, and any other in a worker thread."""
    if inspect.iscoroutinefunction(function):
        return cast(T, await function(*arguments))
    result = await in_worker(function, *arguments)
    return cast(T, await result) if inspect.isawaitable(result) else result
