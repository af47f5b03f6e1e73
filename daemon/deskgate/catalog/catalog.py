"""The paths on offer, and the one chain through which they are called."""

import inspect
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, Self

import msgspec

from deskgate import limits, workers
from deskgate.catalog import paths
from deskgate.catalog.descriptor import METHODS, Descriptor, Method, summary_of, type_of
from deskgate.catalog.invocation import Invocation
from deskgate.catalog.nesting import nests_too_deeply
from deskgate.errors import CallError
from deskgate.text import shortened

Handler = Callable[[Invocation], Any]
Next = Callable[[], Awaitable[Any]]
Middleware = Callable[[Invocation, Next], Any]


class _Entry(NamedTuple):
    descriptor: Descriptor
    handler: Handler
    listed: bool


class Catalog:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, str], _Entry] = {}
        self._middleware: tuple[Middleware, ...] = ()
        self._in_flight: Counter[str] = Counter()

    def expose(
        self,
        path: str,
        handler: Handler | str,
        *,
        method: Method | None = None,
        description: str | None = None,
        input_schema: dict[str, Any] | None = None,
        output_schema: dict[str, Any] | None = None,
        content_type: str | None = None,
        listed: bool = True,
    ) -> Self:
        """Offer `handler` at `path`, in place of what was there.

        An `async def` handler runs on the loop and any other in a worker thread. A skill or a
        prompt may be given as its text. A path that is not `listed` still answers calls.
        """
        paths.check_pattern(path)
        kind = type_of(path)
        if kind == "endpoint":
            if method not in METHODS:
                raise ValueError(f"The endpoint {path} needs a method: {', '.join(METHODS)}.")
        elif method not in (None, "GET"):
            raise ValueError(f"{path} is a {kind}, which is always called with GET.")
        if isinstance(handler, str):
            if kind == "endpoint":
                raise ValueError(f"The endpoint {path} needs a function, not text.")
            description = description or summary_of(handler)
            handler = _text_handler(handler)
        descriptor = Descriptor(
            type=kind,
            path=path,
            method=method if kind == "endpoint" else None,
            description=description,
            input_schema=input_schema,
            output_schema=output_schema,
            content_type=content_type or ("text/markdown" if kind == "skill" else None),
        )
        try:
            msgspec.json.decode(msgspec.json.encode(descriptor), type=Descriptor)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path} cannot be described to a server: {error}") from None
        self._entries[method or "GET", path] = _Entry(descriptor, handler, listed)
        return self

    def unexpose(self, path: str, method: Method | None = None) -> Self:
        """Withdraw one method of `path`, or all of them."""
        for each in [method] if method else METHODS:
            self._entries.pop((each, path), None)
        return self

    def use_invocation_middleware(self, middleware: Middleware) -> Self:
        """Add `middleware(invocation, next)` at the inner end of the chain.

        It runs on the loop, and may answer without awaiting `next()`.
        """
        self._middleware += (middleware,)
        return self

    def remove_invocation_middleware(self, middleware: Middleware) -> Self:
        self._middleware = tuple(each for each in self._middleware if each != middleware)
        return self

    def describe(self, *, unlisted_too: bool = False) -> list[Descriptor]:
        return [each.descriptor for each in self._entries.values() if each.listed or unlisted_too]

    async def invoke(self, invocation: Invocation, handler: Handler | None = None) -> Any:
        """The call's result. Calls that cannot be served pass the chain too, to be logged.

        A door passes `handler` for something of its own, to which no path may lead.
        """
        caller = invocation.caller
        handler = handler or self._route(invocation)
        if (
            self._in_flight[caller] >= limits.CALLS_PER_CALLER
            or self._in_flight.total() >= limits.CALLS_IN_ALL
        ):
            handler = _refuse_as_busy
        elif nests_too_deeply(invocation.queries, invocation.body):
            handler = _refuse_as_too_deep
        self._in_flight[caller] += 1
        try:
            return await _run_chain(self._middleware, handler, invocation)
        finally:
            self._in_flight[caller] -= 1
            if not self._in_flight[caller]:
                del self._in_flight[caller]

    def _route(self, invocation: Invocation) -> Handler:
        method, path = invocation.method, invocation.path
        entry = None if ":" in path else self._entries.get((method, path))
        if entry is None:
            matching = [
                pattern
                for each, pattern in self._entries
                if each == method and paths.match(pattern, path) is not None
            ]
            if not matching:
                return self._refuse_as_unknown
            pattern = min(matching, key=paths.precedence)
            entry = self._entries[method, pattern]
            invocation.params = paths.match(pattern, path) or {}
        invocation.type = entry.descriptor.type
        return entry.handler

    async def _refuse_as_unknown(self, invocation: Invocation) -> None:
        wanted = shortened(f"{invocation.method} {invocation.path}")
        methods = [each.method or "GET" for each in self.describe() if each.path == invocation.path]
        advice = f"Call it with {' or '.join(methods)}." if methods else "List the paths on offer."
        raise CallError("not_found", f"There is no {wanted}. {advice}")


async def _run_chain(
    chain: tuple[Middleware, ...], handler: Handler, invocation: Invocation
) -> Any:
    if not chain:
        return await workers.call(handler, invocation)
    called = False

    def call_next() -> Awaitable[Any]:
        nonlocal called
        if called:
            raise RuntimeError("A middleware called next() twice.")
        called = True
        return _run_chain(chain[1:], handler, invocation)

    result = chain[0](invocation, call_next)
    return await result if inspect.isawaitable(result) else result


def _text_handler(text: str) -> Handler:
    async def answer(invocation: Invocation) -> Any:
        if invocation.type == "prompt":
            return {"messages": [{"role": "user", "content": text}]}
        return text

    return answer


async def _refuse_as_busy(invocation: Invocation) -> None:
    raise CallError(
        "busy",
        f"Too many calls are in flight (at most {limits.CALLS_PER_CALLER} per caller). "
        "Let some finish, then try again.",
    )


async def _refuse_as_too_deep(invocation: Invocation) -> None:
    raise CallError(
        "too_large", f"The arguments nest over {limits.NESTING_LEVELS} levels deep. Flatten them."
    )
