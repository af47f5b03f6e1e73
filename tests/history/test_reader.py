import asyncio
import itertools
import random
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from deskgate.history import database, digests
from deskgate.history.database import Database, HistoryError
from deskgate.history.filters import Filter, Word, folded
from deskgate.history.reader import Reader, Tally, read
from deskgate.history.record import CallRecord
from tests.support.waiting import eventually

START = int(time.time()) - 1000
NAMES = [
    "Notes.md",
    "100%_done",
    "a*[b]?",
    "笔记",
    "STRAßE",
    'it\'s "so"',
    "nul\0\u202e",
    "x\udcff",
]


def call(at, name="a", caller="cli", path="/files/read", outcome="ok"):
    duration = None if outcome == "waiting" else 1
    return CallRecord(
        (START + at) * 10**6, START + at, caller, "GET", path, summary=f"read {name} #{at}#",
        outcome=outcome, duration_ms=duration,
    )  # fmt: skip


def search(text, **others):
    return Filter(tuple(map(Word, folded(text).split())), **others)


async def found(file, wanted, count=1000, **options):
    return [each.id for each in await read(file, lambda it: it.newest(wanted, count, **options))]


@pytest.fixture
def file(home):
    return home / "history.sqlite3"


@pytest.fixture
def stored(file, monkeypatch):
    monkeypatch.setattr(digests, "BLOCK_CALLS", 8)
    with closing(Database(file)) as opened:
        yield opened


async def test_stored_and_live_calls_pass_the_same_filters(file, stored, monkeypatch):
    pick = random.Random(1).choice
    outcomes, paths = ["ok", "denied", "conflict", "waiting"], ["/files/read", "/desktop/info"]
    calls = [
        call(at, pick(NAMES), pick(["cli", "mcp:a"]), pick(paths), pick(outcomes))
        for at in range(99)
    ]
    stored.write(calls)
    for each in calls[::2]:  # these end after their blocks were sealed
        each.outcome, each.duration_ms, each.message = "expired", 5, "late"
    stored.write(calls[::2])
    monkeypatch.setattr(database, "KEPT_CALLS", 88)
    stored.prune()
    texts = [
        *NAMES,
        "",
        "记",
        "strasse",
        "%",
        "*",
        "[",
        "late notes",
        "#11#",
        "#98#",
        "absent",
        "' OR 1",
    ]
    for text, caller, kind, ending in itertools.product(
        texts, (None, "mcp:a"), (None, "desktop"), (None, "open", "refused")
    ):
        wanted = search(text, caller=caller, kind=kind, ending=ending)
        expected = [each.id for each in reversed(calls[11:]) if wanted.matches(each)]
        assert await found(file, wanted) == expected, wanted
    assert all([await found(file, search(name)) for name in NAMES])
    assert await read(file, Reader.callers) == ["cli", "mcp:a"]


def test_a_block_is_not_read_for_words_that_no_call_has_together(file, stored):
    stored.write([call(at, f"{'core' if at % 2 else 'docs'}/{at}.py") for at in range(16)])
    with closing(database.connect_to_read(file)) as connection:
        sealed = digests.sealed(connection)
        assert digests.spans_to_read(connection, search("core/ docs/"), sealed) == []
        assert len(digests.spans_to_read(connection, search("read core/ .py"), sealed)) == 2
        assert len(digests.spans_to_read(connection, search("docs/ #2#"), sealed)) == 1


@pytest.mark.parametrize("most_growth", [0, 100])
async def test_several_words_find_the_calls_that_have_them_all(
    file, stored, monkeypatch, most_growth
):
    monkeypatch.setattr(digests, "_MOST_GROWTH", most_growth)
    chance, names = random.Random(2), ["ab", "abc", "bc", "cd", "记", "e\nf"]
    calls = [call(at, " ".join(chance.sample(names, chance.randrange(4)))) for at in range(60)]
    stored.write(calls)
    for texts in itertools.combinations(["read", "ab", "bc", "cd", "记", "f", "#1"], 3):
        for paths in ((), ("/files/read",)):
            wanted = Filter((*map(Word, texts[:2]), Word(texts[2], paths)))
            expected = [each.id for each in reversed(calls) if wanted.matches(each)]
            assert await found(file, wanted) == expected, wanted


async def test_pages_follow_on_and_tallies_add_up(file, stored):
    calls = [call(at, outcome="ok" if at % 5 else "denied") for at in range(30)]
    stored.write(calls)
    page = await found(file, search("read"), 10, before=calls[20].id)
    assert page == [each.id for each in calls[19:9:-1]]
    tallies = await read(file, lambda it: it.tallies(search("read"), START - 10, 20, 3))
    assert tallies == [Tally(10, 2), Tally(20, 4), Tally(0, 0)]


async def test_a_sealed_call_that_a_crash_cut_short_is_found_as_failed(file, stored):
    stored.write([call(0, outcome="waiting"), *map(call, range(1, 20))])
    stored.mark_interrupted()
    assert await found(file, Filter(ending="failed")) == [call(0).id]


def test_no_word_outlives_its_call(file, stored, monkeypatch):
    stored.write([call(0, "bygone"), *map(call, range(1, 20))])
    monkeypatch.setattr(database, "KEPT_CALLS", 19)
    stored.prune()
    with closing(sqlite3.connect(file)) as connection:
        assert "bygone" not in "".join(connection.iterdump())


async def test_a_cancelled_export_stops_and_leaves_the_old_file(file, stored, home):
    to, started, go_on, errors = home / "out.jsonl", threading.Event(), threading.Event(), []
    to.write_text("old")

    def export(reader):
        started.set()
        go_on.wait()
        try:
            reader.export(Filter(), to)
        except sqlite3.Error as error:
            errors.append(str(error))

    task = asyncio.create_task(read(file, export))
    await eventually(started.is_set, "the export")
    task.cancel()
    await asyncio.wait([task])
    go_on.set()
    assert await eventually(lambda: errors, "its end") == ["interrupted"]
    assert to.read_text() == "old"
    assert not list(home.glob(".deskgate-export*"))


async def test_failures_are_explained(file, stored, home):
    with pytest.raises(HistoryError, match="cannot be written"):
        await read(file, lambda it: it.export(Filter(), home / "absent" / "out.jsonl"))
    with pytest.raises(HistoryError, match="cannot be read"):
        await read(home / "absent.sqlite3", Reader.callers)
