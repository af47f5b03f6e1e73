import asyncio
import time

from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.waiting import eventually


def move_clock(monkeypatch, seconds):
    """As sleep does: the wall clock moves, and the loop's timers do not."""
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)


async def test_a_timed_pause_outlives_a_restart_and_ends_by_the_wall_clock(home, monkeypatch):
    monkeypatch.setattr("deskgate.pause.LOOK_AT_CLOCK_SECONDS", 0.01)
    async with running(home, Ledger().capabilities) as gate:
        await gate.service.set_paused(True, 900)
        until = gate.service.status().paused_until
    async with running(home, Ledger().capabilities) as gate:
        assert gate.service.status().paused_until == until
        await refusal(gate.call("GET", "/ledger/read"), "paused")
        move_clock(monkeypatch, 901)
        await eventually(lambda: not gate.service.status().paused)
    async with running(home, Ledger().capabilities) as gate:
        assert not gate.service.status().paused


async def test_a_damaged_mark_keeps_the_door_shut(home):
    async with running(home, Ledger().capabilities) as gate:
        (gate.service.locations.run / "paused").write_text("nan")
    async with running(home, Ledger().capabilities) as gate:
        assert (gate.service.status().paused, gate.service.status().paused_until) == (True, None)


async def test_a_held_prompt_outlasts_its_time_and_can_then_be_allowed(home, monkeypatch):
    ledger = Ledger()
    async with running(home, ledger.capabilities) as gate:
        call = gate.call("POST", "/ledger/append", text="x")
        before = await gate.prompt()
        await gate.service.set_paused(True)
        move_clock(monkeypatch, 3600)
        await gate.service.set_paused(False)
        assert (await gate.answer()).expires_at >= before.expires_at + 3600
        await call
    assert ledger.entries == ["x"]


async def test_a_held_prompt_expires_only_after_the_pause(home):
    async with running(home, Ledger().capabilities, "[approvals]\nexpire_seconds = 0.2") as gate:
        paused = []

        def pause_at_once(status):
            if status.pending and not paused:
                paused.append(asyncio.create_task(gate.service.set_paused(True)))

        gate.service.status_listeners.add(pause_at_once)
        call = gate.call("POST", "/ledger/append", text="x")
        await gate.prompt()
        await asyncio.sleep(0.4)
        assert not call.done()
        await gate.service.set_paused(False)
        await refusal(call, "expired")


async def test_a_prompt_that_ran_out_during_sleep_cannot_be_allowed(home, monkeypatch):
    async with running(home, Ledger().capabilities) as gate:
        call = gate.call("POST", "/ledger/append", text="x")
        await gate.prompt()
        move_clock(monkeypatch, 3600)
        await gate.answer(duration="always")
        await refusal(call, "expired")
        assert gate.service.config.rules == ()


async def test_a_prompt_that_ran_out_during_sleep_goes_by_itself(home, monkeypatch):
    monkeypatch.setattr("deskgate.gate.approvals.LOOK_AT_CLOCK_SECONDS", 0.01)
    async with running(home, Ledger().capabilities) as gate:
        call = gate.call("POST", "/ledger/append", text="x")
        await gate.prompt()
        move_clock(monkeypatch, 3600)
        await eventually(lambda: not gate.service.status().pending)
        await refusal(call, "expired")
