"""The SQLite file behind the history. Blocking; one connection, used from one thread."""

import logging
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from deskgate.errors import DeskgateError
from deskgate.history import digests
from deskgate.history.filters import ending_of, kind_of, text_of
from deskgate.history.record import CallRecord

log = logging.getLogger(__name__)

VERSION = 1
KEPT_DAYS = 90
KEPT_CALLS = 1_000_000

_COLUMNS = CallRecord.__struct_fields__
_ARGUMENTS = _COLUMNS.index("arguments")
FIELDS = ", ".join(_COLUMNS)
_INSERT = (
    f"REPLACE INTO calls ({FIELDS}, kind, ending, text) VALUES ({'?, ' * len(_COLUMNS)}?, ?, ?)"
)
_SCHEMA = f"""
BEGIN;
CREATE TABLE calls (
    id INTEGER PRIMARY KEY,
    -- What filters test comes first, where SQLite reaches it soonest.
    ending TEXT NOT NULL, kind TEXT NOT NULL, caller TEXT NOT NULL, path TEXT NOT NULL,
    text TEXT NOT NULL,
    started REAL NOT NULL, method TEXT NOT NULL, arguments TEXT NOT NULL, summary TEXT NOT NULL,
    decision TEXT NOT NULL, decided_by TEXT NOT NULL, outcome TEXT NOT NULL,
    message TEXT NOT NULL, duration_ms REAL, change TEXT
);
CREATE INDEX unfinished ON calls (id) WHERE duration_ms IS NULL;
CREATE INDEX changes ON calls (id) WHERE change IS NOT NULL;
{digests.SCHEMA}
PRAGMA user_version = {VERSION};
COMMIT;
"""


def history_file(data: Path) -> Path:
    return data / "history.sqlite3"


class HistoryError(DeskgateError):
    pass


class Database:
    def __init__(self, path: Path) -> None:
        self._connection = _open(path)
        self._writes_since_sealing = digests.BLOCK_CALLS

    def last_id(self) -> int:
        return int(self._connection.execute("SELECT max(id) FROM calls").fetchone()[0] or 0)

    def mark_interrupted(self) -> None:
        with self._connection:
            unfinished = self._connection.execute("SELECT id FROM calls WHERE duration_ms IS NULL")
            ids = [each for (each,) in unfinished]
            self._connection.execute(
                "UPDATE calls SET outcome = 'interrupted', ending = 'failed', duration_ms = 0 "
                "WHERE duration_ms IS NULL"
            )
            digests.amend(self._connection, ids)

    def write(self, records: Collection[CallRecord]) -> None:
        with self._connection:
            self._connection.executemany(_INSERT, map(_row, records))
            digests.amend(self._connection, (record.id for record in records))
            self._writes_since_sealing += len(records)
            if self._writes_since_sealing >= digests.BLOCK_CALLS:
                digests.seal_full_blocks(self._connection)
                self._writes_since_sealing = 0

    def prune(self) -> None:
        # An id is the call's time in microseconds, so age needs no index of its own.
        oldest = int((time.time() - KEPT_DAYS * 86400) * 1e6)
        with self._connection:
            self._connection.execute("DELETE FROM calls WHERE id < ?", (oldest,))
            self._connection.execute(
                "DELETE FROM calls WHERE id <= "
                "(SELECT id FROM calls ORDER BY id DESC LIMIT 1 OFFSET ?)",
                (KEPT_CALLS,),
            )
            digests.prune(self._connection)

    def close(self) -> None:
        self._connection.close()


def is_damage(error: sqlite3.Error) -> bool:
    return error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def set_aside(path: Path) -> None:
    aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
    log.error("The history is damaged. Moved it to %s", aside)
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(aside + suffix)


def read_latest(path: Path, count: int) -> list[CallRecord]:
    return list(each_of_latest(path, count))


def each_of_latest(path: Path, count: int) -> Iterator[CallRecord]:
    """The last `count` calls, oldest first. Works whether or not the app is running."""
    query = (
        f"SELECT {FIELDS} FROM calls WHERE id >= "
        "(SELECT min(id) FROM (SELECT id FROM calls ORDER BY id DESC LIMIT ?)) ORDER BY id"
    )
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path)) as connection:
            if check_version(connection):
                yield from map(record_from, connection.execute(query, (count,)))
    except sqlite3.Error as error:
        raise HistoryError(f"The history at {path} cannot be read: {error}.") from None


def record_from(row: tuple[Any, ...]) -> CallRecord:
    record = CallRecord(*row)
    record.arguments = msgspec.json.decode(row[_ARGUMENTS])
    return record


def _open(path: Path) -> sqlite3.Connection:
    path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=2)
    try:
        is_new = not check_version(connection)
        # A commit survives a crash of the app, and costs no fsync.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        if is_new:
            connection.executescript(_SCHEMA)
    except BaseException:
        connection.close()
        raise
    return connection


def check_version(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise HistoryError("a newer Deskgate wrote the history; upgrade to read it")
    return version


def _row(record: CallRecord) -> list[object]:
    # A file name that is not Unicode holds lone surrogates, which SQLite refuses.
    row = [
        value.encode(errors="backslashreplace").decode()
        if isinstance(value, str) and not value.isascii()
        else value
        for value in msgspec.structs.astuple(record)
    ]
    row[_ARGUMENTS] = msgspec.json.encode(record.arguments).decode()
    return [*row, kind_of(record), ending_of(record), text_of(record)]
