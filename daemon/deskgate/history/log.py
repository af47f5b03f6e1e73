"""The middleware that logs every call, for the window and the history."""

import asyncio
import itertools
import time
from collections.abc import Collection
from typing import Any

import msgspec

from deskgate.catalog import Invocation, Next
from deskgate.errors import CallError
from deskgate.history.record import WINDOW, CallRecord
from deskgate.history.store import HistoryStore
from deskgate.listeners import Listeners
from deskgate.text import shortened

_MOST_ARGUMENTS = 32
_LONGEST_VALUE_BYTES = 4096
_LONGEST_MESSAGE = 1000


class CallLog:
    def __init__(self, store: HistoryStore) -> None:
        self._store = store
        # They get the live record at each change: copy it to keep it or pass it to a thread.
        self.listeners: Listeners[CallRecord] = Listeners()
        self.notices: Listeners[str] = Listeners()
        store.notices.add(self.add_notice)

    async def __call__(self, invocation: Invocation, call_next: Next) -> Any:
        record = CallRecord(
            id=self._store.next_id(),
            started=time.time(),
            caller=WINDOW if invocation.by_person else invocation.caller,
            method=shortened(invocation.method),
            path=shortened(invocation.path),
        )
        invocation.state["record"] = record
        self.update(record)
        outcome, message = "ok", ""
        try:
            return await call_next()
        except asyncio.CancelledError:
            outcome = "cancelled"
            raise
        except Exception as error:
            failure = CallError.of(error)
            outcome, message = failure.reason, failure.message
            raise
        finally:
            if "record" in invocation.state:
                self.finish(record, outcome, message)

    def hand_over(self, invocation: Invocation) -> None:
        """Leave finishing the record to the gate, since a call can outlive its first answer."""
        del invocation.state["record"]

    def update(self, record: CallRecord) -> None:
        self._store.put(record)
        self.listeners.tell(record)

    def finish(self, record: CallRecord, outcome: str, message: str = "") -> None:
        record.outcome, record.message = outcome, shortened(message, _LONGEST_MESSAGE)
        record.duration_ms = round(max(time.time() - record.started, 0) * 1000, 3)
        self.update(record)
        if outcome == "ok" and message:
            self.notices.tell(record.message)

    def add_notice(self, notice: str) -> None:
        """Log something that the person must hear of, and that belongs to no call."""
        record = CallRecord(
            self._store.next_id(), time.time(), "deskgate", "", "", summary="notice"
        )
        self.finish(record, "ok", notice)

    async def write_ahead(self, record: CallRecord) -> None:
        """Commit the record, or refuse the change that it stands for."""
        self._store.put(record)
        if not await self._store.flush():
            raise CallError("unavailable", f"{self._store.problem} Tell the person.")


def record_of(invocation: Invocation) -> CallRecord:
    record: CallRecord = invocation.state["record"]
    return record


def shown_arguments(
    given: dict[str, Any], declared: type[msgspec.Struct], contents: Collection[str]
) -> dict[str, Any]:
    """Arguments as the history keeps them. An undeclared one could be anything, so it is sized."""
    shown = {}
    for name, value in itertools.islice(given.items(), _MOST_ARGUMENTS):
        size = len(value.encode() if isinstance(value, str) else msgspec.json.encode(value))
        plain = name in declared.__struct_fields__ and name not in contents
        shown[shortened(name)] = (
            value if plain and size <= _LONGEST_VALUE_BYTES else {"bytes": size}
        )
    return shown
