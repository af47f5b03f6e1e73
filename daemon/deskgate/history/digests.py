"""Lets a filter pass over thousands of calls at a time.

Calls are sealed in blocks. A block has a digest for each mix of caller, endpoint and ending in it,
which holds every word of those calls. Only a block with a matching digest is read. Unlike a
full-text index this finds any part of a word in any script, and adds next to nothing to a write.

Any of the calls may hold the words on a digest's first line. The rest of a call's words stand
together on one later line, so that words which no call has together do not match.
"""

import sqlite3
from collections.abc import Iterable

from deskgate.history.filters import Filter, Word

BLOCK_CALLS = 4096
LAST_ID = 2**63 - 1
_MOST_GROWTH = 1.5  # of a digest by its lines, since every filter reads it

SCHEMA = """
CREATE TABLE digests (
    first INTEGER NOT NULL, last INTEGER NOT NULL, caller TEXT NOT NULL, path TEXT NOT NULL,
    kind TEXT NOT NULL, ending TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX by_block ON digests (last, first, caller);
"""
_FACETS = "caller, path, kind, ending"

Span = tuple[int, int]  # of ids, with both ends


def sealed(connection: sqlite3.Connection) -> Span:
    """The ids that have digests. With none, both ends lie before every call."""
    first, last = connection.execute(
        "SELECT (SELECT first FROM digests ORDER BY last LIMIT 1), (SELECT max(last) FROM digests)"
    ).fetchone()
    return first or 0, last or 0


def seal_full_blocks(connection: sqlite3.Connection) -> None:
    while True:
        _, sealed_to = sealed(connection)
        first, last, count = connection.execute(
            "SELECT min(id), max(id), count(*) FROM "
            "(SELECT id FROM calls WHERE id > ? ORDER BY id LIMIT ?)",
            (sealed_to, BLOCK_CALLS),
        ).fetchone()
        if count < BLOCK_CALLS:
            return
        groups = connection.execute(
            f"SELECT {_FACETS}, group_concat(text, char(10)) FROM calls "
            f"WHERE id BETWEEN ? AND ? GROUP BY {_FACETS}",
            (first, last),
        ).fetchall()
        block = (sealed_to + 1 if sealed_to else first, last)
        connection.executemany(
            "INSERT INTO digests VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(*block, *facets, _digest(str(texts))) for *facets, texts in groups],
        )


def _digest(texts: str) -> str:
    calls = [set(text.split()) for text in set(texts.split("\n"))]
    shared = set.intersection(*calls)
    by_call = "\n".join([" ".join(shared), *{" ".join(words - shared) for words in calls}])
    each_word_once = " ".join(set.union(*calls))
    return by_call if len(by_call) <= _MOST_GROWTH * len(each_word_once) else each_word_once


def amend(connection: sqlite3.Connection, ids: Iterable[int]) -> None:
    """A call that has changed since its block was sealed gets a digest of its own."""
    first, last = sealed(connection)
    connection.executemany(
        f"INSERT INTO digests SELECT first, last, {_FACETS}, text FROM calls, "
        "(SELECT first, last FROM digests WHERE last >= ?1 ORDER BY last LIMIT 1) WHERE id = ?1",
        [(each,) for each in ids if first <= each <= last],
    )


def prune(connection: sqlite3.Connection) -> None:
    """No word outlives its call. What is left of a block is then read by every filter."""
    connection.execute(
        "DELETE FROM digests WHERE rowid IN (SELECT rowid FROM digests INDEXED BY by_block "
        "WHERE first < coalesce((SELECT min(id) FROM calls), ?))",
        (LAST_ID,),
    )


def spans_to_read(connection: sqlite3.Connection, wanted: Filter, within: Span) -> list[Span]:
    """Where calls that pass the filter may be, oldest first."""
    if wanted == Filter():
        return [within]
    low, high = within
    condition, values = wanted.condition()
    has_several_words = len(wanted.words) > 1
    matches = connection.execute(
        # In the order they are stored, which is faster than by the index.
        f"SELECT first, last, path, {'text' if has_several_words else 'NULL'} "
        f"FROM digests NOT INDEXED WHERE last >= ? AND first <= ? AND {condition}",
        [low, high, *values],
    )
    blocks: set[Span] = set()
    for first, last, path, digest in matches:
        if (first, last) not in blocks and (
            not has_several_words or _may_be_together(wanted.words, path, str(digest))
        ):
            blocks.add((first, last))
    first, last = sealed(connection)
    spans = [(0, first - 1), *sorted(blocks), (last + 1, LAST_ID)]
    return [(max(a, low), min(b, high)) for a, b in spans if a <= high and b >= low]


def _may_be_together(words: Iterable[Word], path: str, digest: str) -> bool:
    first_line, _, rest = digest.partition("\n")
    missing = [
        word.text for word in words if path not in word.paths and word.text not in first_line
    ]
    if len(missing) < 2:
        return True
    lines = rest.split("\n")
    for text in missing:
        lines = [line for line in lines if text in line]
    return bool(lines)
