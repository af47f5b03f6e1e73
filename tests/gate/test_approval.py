import asyncio
import sqlite3
import time

import pytest

from deskgate import limits
from deskgate.errors import DeskgateError
from deskgate.gate.approvals import Answer
from deskgate.history.database import history_file, read_latest
from tests.support.gate import refusal, running
from tests.support.ledger import append
from tests.support.waiting import eventually

ALLOW_ALL = '[clipboard]\nread = "allow"\nwrite = "allow"'


async def test_a_call_runs_only_once_approved(gate, ledger):
    call = append(gate, caller="mcp:agent")
    question = (await gate.prompt()).question
    assert (question.caller, question.summary, question.preview.text) == (
        "mcp:agent",
        "append",
        "x",
    )
    assert ledger.entries == []
    await gate.answer()
    assert await call == {"text": "x"}
    assert ledger.entries == ["x"]
    assert gate.person.prompts == ()


async def test_one_approval_runs_one_of_two_identical_calls(gate, ledger):
    calls = [append(gate), append(gate)]
    await eventually(lambda: len(gate.person.prompts) == 2)
    await gate.answer()
    await gate.answer(allow=False)
    await asyncio.wait(calls)
    assert sorted(call.exception() is None for call in calls) == [False, True]
    assert ledger.entries == ["x"]


async def test_a_denial_carries_its_note_and_never_becomes_a_rule(gate, ledger):
    call = append(gate)
    await gate.answer(allow=False, note="use the other list", duration="always")
    assert "use the other list" in (await refusal(call, "denied")).message
    assert ledger.entries == []
    assert gate.service.config.rules == ()


async def test_an_unanswered_prompt_expires(gate, ledger):
    await gate.configure("[approvals]\nexpire_seconds = 0.05")
    error = await refusal(append(gate), "expired")
    assert error.to_json()["code"] == "timeout"
    assert (ledger.entries, gate.person.prompts) == ([], ())


async def test_with_nobody_to_ask_the_call_is_refused(home, ledger):
    async with running(home, ledger.capabilities, attended=False) as gate:
        await refusal(append(gate), "no_approver")
    assert ledger.entries == []


async def test_a_broken_prompt_refuses_the_call(gate, ledger):
    gate.person.show = lambda prompts: 1 / 0
    await refusal(append(gate), "failed")
    assert (ledger.entries, gate.service.status().pending) == ([], 0)


async def test_a_changed_target_stops_an_approved_call(gate, ledger):
    call = append(gate)
    await gate.prompt()
    ledger.version += 1
    await gate.answer()
    await refusal(call, "conflict")
    assert ledger.entries == []


async def test_a_pause_stops_an_approved_call(gate, ledger):
    call = append(gate)
    await gate.prompt()
    await gate.service.set_paused(True)
    await gate.answer()
    await refusal(call, "paused")
    assert ledger.entries == []


async def test_pause_refuses_calls_and_outlives_a_restart(home, ledger):
    async with running(home, ledger.capabilities, ALLOW_ALL) as gate:
        await gate.service.set_paused(True)
    async with running(home, ledger.capabilities) as gate:
        await refusal(gate.call("GET", "/ledger/read"), "paused")
        await gate.service.set_paused(False)
        assert await gate.call("GET", "/ledger/read") == {"entries": []}


async def test_a_new_deny_closes_the_prompt(gate):
    call = append(gate)
    await gate.prompt()
    await gate.configure('[clipboard]\nwrite = "deny"')
    assert "clipboard.write" in (await refusal(call, "denied")).message
    assert gate.person.prompts == ()


async def test_editing_the_config_approves_nothing(gate, ledger):
    call = append(gate)
    await gate.prompt()
    await gate.configure('[clipboard]\nwrite = "allow"')
    await append(gate, "later")
    unrelated = gate.call("GET", "/ledger/read")
    await eventually(lambda: len(gate.person.prompts) == 2)
    await gate.service.answer(gate.person.prompts[1].id, Answer(True, duration="until quit"))
    assert await unrelated == {"entries": ["later"]}
    await gate.answer(allow=False)
    await refusal(call, "denied")


async def test_a_cancelled_call_withdraws_its_prompt(gate, ledger):
    first = append(gate)
    stale = await gate.prompt()
    first.cancel()
    await eventually(lambda: not gate.person.prompts)
    second = append(gate)
    assert (await gate.answer()).id != stale.id
    await second
    assert ledger.entries == ["x"]
    assert [each.outcome for each in await gate.service.latest_calls(9)] == ["cancelled", "ok"]


async def test_always_allow_is_a_rule_for_that_caller_and_settles_what_waits(home, ledger):
    async with running(home, ledger.capabilities) as gate:
        calls = [append(gate, text, caller="mcp:a") for text in "12"]
        await eventually(lambda: len(gate.person.prompts) == 2)
        await gate.answer(duration="always")
        await asyncio.gather(*calls)
    async with running(home, ledger.capabilities, attended=False) as gate:
        await append(gate, caller="mcp:a")
        await refusal(append(gate, caller="mcp:b"), "no_approver")
    assert len(ledger.entries) == 3


async def test_always_allow_leaves_the_prompt_open_if_it_cannot_be_saved(gate, ledger):
    call = append(gate)
    await gate.prompt()
    gate.service.locations.config_file.write_text("broken =")
    with pytest.raises(DeskgateError, match="line 1"):
        await gate.answer(duration="always")
    assert ledger.entries == []
    await gate.answer()
    await call


async def test_a_timed_grant_ends(gate, monkeypatch):
    call = append(gate)
    await gate.answer(duration="15 minutes", any_caller=True)
    await call
    await append(gate, caller="mcp:other")
    later = time.time() + 15 * 60 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    call = append(gate)
    await gate.answer(allow=False)
    await refusal(call, "denied")


async def test_what_a_plan_learns_is_told_only_to_who_may_read_it(gate, ledger):
    ledger.is_full = True
    call = append(gate)
    await gate.answer(allow=False)
    await refusal(call, "denied")
    call = append(gate)
    await gate.answer()
    await refusal(call, "exists")
    await gate.configure('[clipboard]\nread = "allow"')
    await refusal(append(gate), "exists")
    assert len(gate.person.seen) == 2


async def test_open_prompts_are_bounded_per_caller(gate):
    calls = [append(gate) for _ in range(limits.PROMPTS_PER_CALLER)]
    await eventually(lambda: len(gate.person.prompts) == len(calls))
    await refusal(append(gate), "busy")
    calls.append(append(gate, caller="mcp:other"))
    await eventually(lambda: len(gate.person.prompts) == len(calls))
    for call in calls:
        call.cancel()


async def test_a_slow_call_delays_no_other(gate, ledger):
    await gate.configure(ALLOW_ALL)
    ledger.may_run.clear()
    slow = [append(gate, str(n), caller="mcp:slow") for n in range(limits.CALLS_PER_CALLER)]
    await refusal(append(gate, caller="mcp:slow"), "busy")
    assert await gate.call("GET", "/ledger/read") == {"entries": []}
    ledger.may_run.set()
    await asyncio.gather(*slow)


async def test_a_change_is_in_the_history_before_it_is_made(gate, ledger):
    await gate.configure(ALLOW_ALL)
    stored = []
    file = history_file(gate.service.locations.data)
    ledger.before_run = lambda: stored.extend(read_latest(file, 9))
    await append(gate)
    assert [(each.summary, each.decision) for each in stored] == [("append", "allow")]


async def test_no_change_is_made_while_the_history_cannot_be_written(gate, ledger):
    await gate.configure(ALLOW_ALL)
    blocker = sqlite3.connect(history_file(gate.service.locations.data))
    blocker.execute("BEGIN EXCLUSIVE")
    await refusal(append(gate, "refused"), "unavailable")
    assert gate.service.status().state == "trouble"
    blocker.close()
    await append(gate, "made")
    assert ledger.entries == ["made"]
    assert [each.outcome for each in await gate.service.latest_calls(9)] == ["unavailable", "ok"]
    assert gate.service.status().state == "ready"


async def test_stopping_withdraws_prompts_and_answers_their_callers(home, ledger):
    async with running(home, ledger.capabilities) as gate:
        call = append(gate)
        await gate.prompt()
    await refusal(call, "offline")
    assert (ledger.entries, gate.person.prompts) == ([], ())
