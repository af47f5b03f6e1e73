"""The changes that can be undone or need finishing, in SQLite."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from deskgate.errors import CallError
from deskgate_capabilities.files.undo.record import Change

FORMAT_VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE changes (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, state TEXT NOT NULL, time REAL NOT NULL,
    size INTEGER NOT NULL, record TEXT NOT NULL
);
CREATE INDEX by_state ON changes (state, time, size);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Journal:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def save(self, *changes: Change, durably: bool = False) -> None:
        """Saves all or none. Any save outlives the process, and a durable one the power."""
        with self._database() as database:
            database.execute(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
            with database:
                database.executemany(
                    "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE "
                    "SET state = excluded.state, size = excluded.size, record = excluded.record",
                    map(_row, changes),
                )

    def forget(self, change: Change) -> None:
        with self._database() as database, database:
            database.execute("DELETE FROM changes WHERE id = ?", [change.id])

    def find(self, change_id: str) -> Change | None:
        return next(iter(self._select("id = ? AND state = 'done'", change_id)), None)

    def latest_in_force(self, caller: str | None) -> Change | None:
        """Of `caller`, or of anyone. Undos do not count, so repeating one goes further back."""
        condition = (
            "+state = 'done' AND json_extract(record, '$.undone_by') IS NULL "
            "AND NOT json_extract(record, '$.takes_back') "
            "AND json_extract(record, '$.caller') = coalesce(?, json_extract(record, '$.caller')) "
            "ORDER BY number DESC LIMIT 1"
        )
        return next(iter(self._select(condition, caller)), None)

    def oldest(self) -> Change | None:
        return next(iter(self._select("state = 'done' ORDER BY time LIMIT 1")), None)

    def unfinished(self) -> list[Change]:
        states = "'preparing', 'ready', 'made', 'expired'"
        return self._select(f"state IN ({states}) ORDER BY number DESC")

    def total_size(self) -> int:
        with self._database() as database:
            query = "SELECT total(size) FROM changes WHERE state = 'done'"
            return int(database.execute(query).fetchone()[0])

    def _select(self, condition: str, *values: Any) -> list[Change]:
        with self._database() as database:
            rows = database.execute(f"SELECT record FROM changes WHERE {condition}", values)
            return [msgspec.convert(json.loads(record), Change) for (record,) in rows]

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                self._connection = self._connection or self._open()
                yield self._connection
            except (sqlite3.Error, OSError) as error:
                raise CallError(
                    "unavailable",
                    f"The undo journal cannot be used ({error}), and no change is made without it. "
                    "Ask the person to check the free space, and the folder `undo` in Deskgate's "
                    "data.",
                ) from error

    def _open(self) -> sqlite3.Connection:
        os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
        connection = sqlite3.connect(self._path, check_same_thread=False)
        try:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise sqlite3.DatabaseError("a newer Deskgate wrote it")
            connection.execute("PRAGMA journal_mode = WAL")
            if not version:
                connection.executescript(_SCHEMA)
        except sqlite3.Error:
            connection.close()
            raise
        return connection


def _row(change: Change) -> tuple[str, str, float, int, str]:
    # The standard library's JSON can hold a name that is not valid Unicode.
    record = json.dumps(msgspec.to_builtins(change))
    return change.id, change.state, change.time, change.size, record
