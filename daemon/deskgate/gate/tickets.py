"""Calls that outlast their caller's patience, and the tickets that lead back to them."""

import asyncio
import secrets
from dataclasses import dataclass, field
from typing import Any

from deskgate import limits
from deskgate.catalog import Invocation, Progress
from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Endpoint, Result
from deskgate.gate.paging import LongError, Paged
from deskgate.history.record import CallRecord

KEEP_SECONDS: float = 300
KEPT_OUTCOMES = 4096
KEPT_BYTES = 128 * 1024 * 1024


@dataclass(eq=False)
class Call:
    endpoint: Endpoint[Any]
    arguments: Arguments
    caller: str
    record: CallRecord
    task: "asyncio.Task[Result | Paged | CallError]" = field(init=False)
    effects: tuple[Effect, ...] = ()
    prompt_id: int | None = None  # while its prompt is open
    started: bool = False  # past every check, and running
    waiters: list[Invocation] = field(default_factory=list)
    caller_returned: asyncio.Event | None = None  # while an approval waits for its caller
    ticket: str | None = None
    collected: bool = False

    def is_to(self, endpoint: Endpoint[Any]) -> bool:
        """By address: a mount declares its endpoints afresh whenever it reconnects."""
        return (self.endpoint.method, self.endpoint.path) == (endpoint.method, endpoint.path)

    def report(self, progress: Progress) -> None:
        for waiter in self.waiters:
            if waiter.on_progress:
                waiter.on_progress(progress)


class Tickets:
    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}
        self._kept: dict[str, tuple[asyncio.TimerHandle, int]] = {}  # finished, oldest first
        self._kept_bytes = 0

    def issue(self, call: Call) -> str:
        if call.ticket is None:
            call.ticket = secrets.token_hex(12)
            self._calls[call.ticket] = call
            call.task.add_done_callback(lambda _: self.keep(call))
        return call.ticket

    def find(self, caller: str, ticket: str) -> Call:
        call = self._calls.get(ticket)
        if call is None or call.caller != caller:
            raise CallError(
                "not_found",
                "There is no such ticket: an outcome is kept for five minutes, for its own "
                "caller. Check whether the call took effect before making it again.",
            )
        return call

    def repeated(self, caller: str, endpoint: Endpoint[Any], arguments: Arguments) -> Call | None:
        """The ticketed, uncollected call that this one repeats."""
        for call in self._calls.values():
            same = call.caller == caller and call.is_to(endpoint)
            if same and not call.collected and call.arguments == arguments:
                return call
        return None

    def check_room(self, caller: str) -> None:
        """A call with a ticket no longer counts as in flight, so it needs its own bound."""
        if len(self._calls) - len(self._kept) < limits.CALLS_PER_CALLER:
            return
        unfinished = [call.caller for call in self._calls.values() if not call.task.done()]
        if (
            unfinished.count(caller) >= limits.CALLS_PER_CALLER
            or len(unfinished) >= limits.CALLS_IN_ALL
        ):
            raise CallError("busy", "Too many calls are still running. Let some finish first.")

    def keep(self, call: Call) -> None:
        """Keep a finished call's outcome for five minutes from now, room permitting."""
        ticket = call.ticket
        if ticket is None or ticket not in self._calls:
            return
        if ticket in self._kept:
            timer, size = self._kept.pop(ticket)
            timer.cancel()
        else:
            size = _size(call)
            self._kept_bytes += size
        timer = asyncio.get_running_loop().call_later(KEEP_SECONDS, self._forget, ticket)
        self._kept[ticket] = timer, size
        while len(self._kept) > KEPT_OUTCOMES or (
            self._kept_bytes > KEPT_BYTES and len(self._kept) > 1
        ):
            # An uncollected outcome goes last: without it a repeat would run a second time.
            collected = (each for each in self._kept if self._calls[each].collected)
            self._forget(next(collected, next(iter(self._kept))))

    def forget_those_of(self, caller: str) -> None:
        for ticket in [ticket for ticket, call in self._calls.items() if call.caller == caller]:
            if ticket in self._kept:
                self._forget(ticket)
            else:
                del self._calls[ticket]

    def _forget(self, ticket: str) -> None:
        timer, size = self._kept.pop(ticket)
        timer.cancel()
        self._kept_bytes -= size
        del self._calls[ticket]


def _size(call: Call) -> int:
    outcome = None if call.task.cancelled() else call.task.result()
    paged = outcome.said if isinstance(outcome, LongError) else outcome
    held = paged.size() if isinstance(paged, Paged) else len(repr(outcome))
    return held + len(repr(call.arguments))
