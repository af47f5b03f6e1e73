import sqlite3
import time
from contextlib import closing

import pytest

from deskgate.catalog import Auth, Invocation
from deskgate.history import database
from deskgate.history.database import Database, history_file, read_latest
from deskgate.history.record import CallRecord
from tests.support.gate import refusal, running
from tests.support.ledger import Ledger

ALLOW = '[clipboard]\nwrite = "allow"'


@pytest.fixture
def file(home):
    (home / "data").mkdir()
    return history_file(home / "data")


def store(file, *records):
    with closing(Database(file)) as opened:
        opened.write(records)


def made(days_ago=0.0, **fields):
    started = time.time() - days_ago * 86400
    return CallRecord(int(started * 1e6), started, "cli", "GET", "/a", **fields)


async def test_a_call_is_logged_live_and_kept(home, file):
    async with running(home, Ledger().capabilities) as gate:
        seen = []
        gate.service.call_listeners.add(lambda record: seen.append(record.outcome))
        call = gate.call("POST", "/ledger/append", text="é", times=2, caller="mdp:work")
        await gate.answer()
        await call
    assert list(dict.fromkeys(seen)) == ["running", "waiting", "ok"]
    (record,) = read_latest(file, 9)
    assert (record.caller, record.path, record.summary) == ("mdp:work", "/ledger/append", "append")
    assert (record.decision, record.decided_by, record.outcome) == ("allow", "you", "ok")
    assert record.arguments == {"text": {"bytes": 2}, "times": 2}
    assert record.duration_ms > 0


async def test_contents_and_credentials_are_never_stored(home, file):
    async with running(home, Ledger().capabilities, ALLOW) as gate:
        headers, auth = {"authorization": "SECRET"}, Auth(token="SECRET")
        body = {"text": "SECRET"}
        await gate.service.catalog.invoke(
            Invocation("POST", "/ledger/append", body=body, headers=headers, auth=auth)
        )
        await refusal(gate.call("POST", "/ledger/append", content="SECRET"), "invalid")
        await refusal(gate.call("POST", "/ledger/append", text=["SECRET"]), "invalid")
        await refusal(gate.call("POST", "/nowhere", text="SECRET"), "not_found")
    outcomes = [each.outcome for each in read_latest(file, 9)]
    assert outcomes == ["ok", "invalid", "invalid", "not_found"]
    assert not any(b"SECRET" in each.read_bytes() for each in home.rglob("*") if each.is_file())


async def test_old_calls_are_pruned_by_age_and_count(home, file, monkeypatch):
    store(file, *(made(days, summary=str(days)) for days in (91, 89, 2, 1)))
    async with running(home, Ledger().capabilities):
        assert [each.summary for each in read_latest(file, 9)] == ["89", "2", "1"]
    monkeypatch.setattr(database, "KEPT_CALLS", 2)
    async with running(home, Ledger().capabilities):
        assert [each.summary for each in read_latest(file, 9)] == ["2", "1"]


async def test_a_call_cut_short_by_a_crash_says_so(home, file):
    store(file, made(outcome="waiting", summary="bad name \udcff"))
    async with running(home, Ledger().capabilities):
        assert [each.outcome for each in read_latest(file, 9)] == ["interrupted"]


async def test_a_clock_set_back_overwrites_nothing(home, file):
    store(file, made(-1, summary="tomorrow", outcome="ok", duration_ms=1))
    async with running(home, Ledger().capabilities, ALLOW) as gate:
        await gate.call("POST", "/ledger/append", text="x")
    assert [each.summary for each in read_latest(file, 9)] == ["tomorrow", "append"]


@pytest.mark.parametrize("intact_bytes", [0, 4096])
async def test_a_damaged_history_is_set_aside(home, file, intact_bytes):
    store(file, made())
    damaged = file.read_bytes()[:intact_bytes].ljust(file.stat().st_size, b"x")
    file.write_bytes(damaged)
    async with running(home, Ledger().capabilities, ALLOW) as gate:
        await gate.call("POST", "/ledger/append", text="x")
    notice, call = read_latest(file, 9)
    assert "damaged" in notice.message
    assert call.summary == "append"
    assert [each.read_bytes() for each in file.parent.glob("*.damaged-*")] == [damaged]


async def test_a_newer_format_is_left_alone(home, file):
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = file.read_bytes()
    async with running(home, Ledger().capabilities, ALLOW) as gate:
        error = await refusal(gate.call("POST", "/ledger/append", text="x"), "unavailable")
    assert "newer Deskgate" in error.message
    assert file.read_bytes() == before
