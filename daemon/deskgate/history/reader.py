"""Questions to the whole history. Each has its own connection, so none delays a write."""

import asyncio
import os
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from deskgate.history import database, digests
from deskgate.history.database import FIELDS, HistoryError, check_version, record_from
from deskgate.history.digests import LAST_ID, Span
from deskgate.history.filters import Filter
from deskgate.history.record import CallRecord
from deskgate.workers import in_worker

T = TypeVar("T")

MOST_CALLERS = 200


class Tally(NamedTuple):
    calls: int = 0
    stopped: int = 0  # of those, the refused and the failed


class Reader:
    """Blocking. Use it through `read`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._is_cancelled = False

    def cancel(self) -> None:
        self._is_cancelled = True
        with suppress(sqlite3.ProgrammingError):  # it has finished, and is closed
            self._connection.interrupt()

    def newest(self, wanted: Filter, count: int, before: int = LAST_ID) -> list[CallRecord]:
        """Newest first."""
        found: list[CallRecord] = []
        for span in reversed(digests.spans_to_read(self._connection, wanted, (0, before - 1))):
            rest = f"ORDER BY id DESC LIMIT {count - len(found)}"
            found += map(record_from, self._select(FIELDS, wanted, span, rest))
            if len(found) == count:
                break
        return found

    def tallies(self, wanted: Filter, start: int, step: int, count: int) -> list[Tally]:
        """For `count` periods of `step` seconds, from the time `start`."""
        first, width = start * 10**6, step * 10**6  # an id is a time in microseconds
        tallies = [Tally()] * count
        counts = "count(*), total(ending IN ('refused', 'failed'))"
        within = (first, first + count * width - 1)
        for low, high in digests.spans_to_read(self._connection, wanted, within):
            for at in range((low - first) // width, (high - first) // width + 1):
                span = max(low, first + at * width), min(high, first + (at + 1) * width - 1)
                calls, stopped = next(self._select(counts, wanted, span))
                tallies[at] = Tally(tallies[at].calls + calls, tallies[at].stopped + int(stopped))
        return tallies

    def callers(self) -> list[str]:
        rows = self._connection.execute(
            "SELECT DISTINCT caller FROM digests UNION SELECT caller FROM calls WHERE id < ? "
            "UNION SELECT caller FROM calls WHERE id > ? LIMIT ?",
            (*digests.sealed(self._connection), MOST_CALLERS),
        )
        return [caller for (caller,) in rows]

    def changes(self, since: int, caller: str | None = None, count: int = -1) -> list[CallRecord]:
        """The calls that changed files, from the id `since` on, oldest first."""
        rest = f"AND change IS NOT NULL ORDER BY id LIMIT {count}"
        rows = self._select(FIELDS, Filter(caller=caller), (since, LAST_ID), rest)
        return list(map(record_from, rows))

    def export(self, wanted: Filter, to: Path) -> int:
        """Write JSON Lines, oldest first, and return how many. `to` is replaced only when whole."""
        partial, count = to.with_name(f".deskgate-export-{secrets.token_hex(4)}"), 0
        try:
            partial.touch(mode=0o600, exist_ok=False)
            with partial.open("wb") as file:
                for span in digests.spans_to_read(self._connection, wanted, (0, LAST_ID)):
                    for row in self._select(FIELDS, wanted, span, "ORDER BY id"):
                        file.write(msgspec.json.encode(record_from(row)) + b"\n")
                        count += 1
            os.replace(partial, to)
        except OSError as error:
            raise HistoryError(f"{to} cannot be written: {error.strerror}.") from None
        finally:
            with suppress(OSError):
                partial.unlink()
        return count

    def _select(self, what: str, wanted: Filter, span: Span, rest: str = "") -> Iterator[Any]:
        if self._is_cancelled:  # an interrupt reaches only a statement that is running
            raise sqlite3.OperationalError("interrupted")
        condition, values = wanted.condition()
        query = f"SELECT {what} FROM calls WHERE id BETWEEN ? AND ? AND {condition} {rest}"
        return self._connection.execute(query, [*span, *values])


async def read(path: Path, question: Callable[[Reader], T]) -> T:
    """Answer in a worker thread. Cancelling stops the query, not just the wait for it."""
    readers: list[Reader] = []

    def answer() -> T:
        try:
            with closing(database.connect_to_read(path)) as connection:
                readers.append(Reader(connection))
                connection.execute("BEGIN")  # the digests and the calls, as of one moment
                check_version(connection)
                return question(readers[0])
        except database.FAILURES as error:
            raise database.unreadable(path, error) from None

    try:
        return await in_worker(answer)
    except asyncio.CancelledError:
        for reader in readers:
            reader.cancel()
        raise
