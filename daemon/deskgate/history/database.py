"""The SQLite file behind the history. Blocking; one connection, used from one thread."""

import os
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from deskgate.as_json import json_text
from deskgate.errors import DeskgateError
from deskgate.history import digests
from deskgate.history.filters import ending_of, kind_of, text_of
from deskgate.history.record import CallRecord

VERSION = 1
KEPT_DAYS = 90
KEPT_CALLS = 1_000_000

_END_OF_TIME = 2**33  # in seconds: the year 2242
# What the machine or another program does to a sound file. The rest comes from its content.
_PASSING = (
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_INTERRUPT,
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY,
)  # fmt: skip
# SQLite's own message can quote a damaged schema, and then Python fails to decode it.
FAILURES = (sqlite3.Error, UnicodeDecodeError)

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
        self._path = path
        self._connection = _open(path)
        self._as_left = self._stamps()
        self._writes_since_sealing = digests.BLOCK_CALLS

    def last_id(self) -> int:
        last = int(self._connection.execute("SELECT max(id) FROM calls").fetchone()[0] or 0)
        if last > _END_OF_TIME * 10**6:
            raise sqlite3.DatabaseError("a call has an impossible id")
        return last

    def was_touched(self) -> bool:
        """Whether another program has changed the files. SQLite would write on to deleted ones."""
        return self._stamps() != self._as_left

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
        self._as_left = self._stamps()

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
        self._as_left = self._stamps()

    def close(self) -> None:
        self._connection.close()
        if self._stamps()[0][:1] != self._as_left[0][:1]:
            # They would be applied to whatever file now has the name, a restored backup say.
            for suffix in ("-wal", "-shm"):
                Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def _stamps(self) -> list[tuple[int, ...]]:
        return [_stamp(f"{self._path}{suffix}") for suffix in ("", "-wal")]


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


def is_damage(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF not in _PASSING


def unreadable(path: Path, error: Exception) -> HistoryError:
    remedy = " If that lasts, move the file elsewhere, and Deskgate starts a new one."
    return HistoryError(
        f"The history at {path} cannot be read: {error}.{remedy if is_damage(error) else ''}"
    )


def connect_to_read(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)
    connection.text_factory = _decoded
    return connection


def _decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def set_aside(path: Path) -> str:
    """Returns what to tell the person."""
    aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}"
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(aside + suffix)
    return f"The history was damaged, so a new one was begun. The old one is now {aside}."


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
        with closing(connect_to_read(path)) as connection:
            if check_version(connection):
                yield from map(record_from, connection.execute(query, (count,)))
    except FAILURES as error:
        raise unreadable(path, error) from None


def record_from(row: tuple[Any, ...]) -> CallRecord:
    """SQLite does not notice damage within a row, and one such row must not hide the rest."""
    fields = dict(zip(_COLUMNS, row, strict=True))
    with suppress(ValueError, TypeError):
        fields["arguments"] = msgspec.json.decode(row[_ARGUMENTS])
        record = msgspec.convert(fields, CallRecord)
        if 0 <= record.started < _END_OF_TIME:
            return record
    return CallRecord(row[0], 0, "", "", "", {}, "damaged entry", outcome="failed", duration_ms=0)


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
    # A result is anyone's, and no record may be one that SQLite refuses: that reads as damage.
    if not isinstance(record.change, str | None) or not isinstance(record.message, str):
        record = msgspec.structs.replace(record, change=None, message=str(record.message))
    # A file name that is not Unicode holds lone surrogates.
    row = [
        value.encode(errors="backslashreplace").decode()
        if isinstance(value, str) and not value.isascii()
        else value
        for value in msgspec.structs.astuple(record)
    ]
    row[_ARGUMENTS] = json_text(record.arguments)
    return [*row, kind_of(record), ending_of(record), text_of(record)]
