import asyncio
import time

from hypothesis import given
from hypothesis import strategies as st

from deskgate.gate import passage, tickets
from deskgate.gate.paging import LongResult
from tests.support.gate import refusal
from tests.support.ledger import append
from tests.support.waiting import eventually

BRIEFLY = 0.05


def wait(gate, ticket, **options):
    return gate.call("POST", "/calls/wait", ticket=ticket, **options)


async def pending(gate, **options):
    call = append(gate, hold=BRIEFLY, **options)
    await asyncio.wait([call])
    await gate.prompt()
    return call.exception().details["ticket"]


async def approve_unattended(gate):
    await gate.answer()
    await asyncio.sleep(BRIEFLY)  # time enough to run, if it wrongly would


async def test_an_approval_runs_only_when_the_caller_returns(gate, ledger):
    ticket = await pending(gate)
    assert not (await gate.prompt()).caller_waiting
    await approve_unattended(gate)
    assert ledger.entries == []
    assert await wait(gate, ticket) == {"text": "x"}
    assert await wait(gate, ticket) == {"text": "x"}
    assert ledger.entries == ["x"]
    first = (await gate.service.latest_calls(9))[0]
    assert (first.decision, first.decided_by, first.outcome) == ("allow", "you", "ok")


async def test_waiting_again_keeps_the_ticket_and_the_prompt(gate):
    ticket = await pending(gate)
    again = await refusal(wait(gate, ticket, hold=BRIEFLY), "approval_pending")
    assert again.details["ticket"] == ticket
    waiting = wait(gate, ticket)
    await eventually(lambda: gate.person.prompts[0].caller_waiting)
    waiting.cancel()
    await eventually(lambda: not gate.person.prompts[0].caller_waiting)
    assert len(gate.person.seen) == 1


async def test_a_repeat_joins_until_the_outcome_is_collected(gate, ledger):
    await pending(gate, times=2)
    repeat = append(gate, times="2")
    await gate.answer()
    assert await repeat == {"text": "xx"}
    assert len(gate.person.seen) == 1
    fresh = append(gate, times=2)
    await gate.answer(allow=False)
    await refusal(fresh, "denied")
    assert ledger.entries == ["x"]


async def test_other_arguments_or_callers_do_not_ride_on_an_approval(gate, ledger):
    ticket = await pending(gate)
    await approve_unattended(gate)
    await refusal(wait(gate, ticket, caller="mcp:other"), "not_found")
    for call in (append(gate, "y"), append(gate, caller="mcp:other")):
        await gate.answer(allow=False)
        await asyncio.wait([call], timeout=BRIEFLY)
    assert len(gate.person.seen) == 3
    assert ledger.entries == []


async def test_a_deny_set_after_the_approval_still_stops_it(gate, ledger):
    ticket = await pending(gate)
    await approve_unattended(gate)
    await gate.configure('[clipboard]\nwrite = "deny"')
    await refusal(wait(gate, ticket), "denied")
    assert ledger.entries == []


async def test_an_approval_lapses(gate, ledger, monkeypatch):
    monkeypatch.setattr(passage, "APPROVAL_LAPSES_SECONDS", 0.01)
    ticket = await pending(gate)
    finished = []
    gate.service.call_listeners.add(lambda record: finished.append(record.finished))
    await gate.answer()
    await eventually(lambda: any(finished))
    await refusal(wait(gate, ticket), "expired")
    assert ledger.entries == []


async def test_a_denial_stays_readable_and_is_then_forgotten(gate, monkeypatch):
    monkeypatch.setattr(tickets, "KEPT_OUTCOMES", 1)
    first = await pending(gate)
    await gate.answer(allow=False)
    await refusal(wait(gate, first), "denied")
    await refusal(wait(gate, first), "denied")
    second = await pending(gate)
    await gate.answer(allow=False)
    await refusal(wait(gate, second), "denied")
    await refusal(wait(gate, first), "not_found")


async def test_work_that_outlasts_the_hold_is_collected_later(gate, ledger):
    await gate.configure('[clipboard]\nwrite = "allow"')
    ledger.may_run.clear()
    ticket = (await refusal(append(gate, hold=BRIEFLY), "running")).details["ticket"]
    ledger.may_run.set()
    assert await wait(gate, ticket) == {"text": "x"}
    assert ledger.entries == ["x"]


async def test_a_cut_change_is_paged_without_running_again(gate, ledger):
    await gate.configure('[clipboard]\nwrite = "allow"')
    page = await append(gate, "é界", times=20_000)
    assert len(page["text"].encode()) <= 32 * 1024
    text, ticket = page["text"], page["ticket"]
    while "next" in page:
        page = await wait(gate, ticket, cursor=page["next"])
        text += page["text"]
    assert text == "é界" * 20_000
    assert len(ledger.entries) == 1
    await refusal(wait(gate, ticket, cursor=f"{ticket}.1"), "invalid")
    await refusal(wait(gate, ticket, cursor="nonsense"), "invalid")


async def test_a_cut_read_continues_without_a_second_prompt_until_it_is_denied(gate, ledger):
    ledger.entries = ["aaaa", "bbbb", "cccc"]
    call = gate.call("GET", "/ledger/read", max_bytes=8)
    await gate.answer()
    first = await call
    ledger.entries.clear()
    second = await gate.call("GET", "/ledger/read", max_bytes=8, cursor=first["next"])
    assert (first["entries"], second["entries"]) == (["aaaa"], ["bbbb"])
    await refusal(gate.call("GET", "/ledger/read", cursor=first["next"], caller="x"), "not_found")
    await gate.configure('[clipboard]\nread = "deny"')
    await refusal(gate.call("GET", "/ledger/read", cursor=second["next"]), "denied")


@given(st.one_of(st.text(), st.lists(st.text(max_size=9))), st.integers(4, 40))
def test_pages_join_up_to_the_whole(whole, max_bytes):
    result, joined, start = LongResult({"part": whole}, "part"), whole[:0], 0
    while start is not None:
        page, start = result.page(start, max_bytes)
        joined += page["part"]
        assert isinstance(whole, list) or len(page["part"].encode()) <= max_bytes
    assert joined == whole


async def test_an_approval_does_not_outlast_a_night_of_sleep(gate, ledger, monkeypatch):
    ticket = await pending(gate)
    await approve_unattended(gate)
    morning = time.time() + 8 * 3600
    monkeypatch.setattr(time, "time", lambda: morning)
    await refusal(wait(gate, ticket), "expired")
    assert ledger.entries == []


async def test_a_call_settled_by_a_rule_stops_when_the_rule_is_revoked(gate, ledger):
    first = append(gate, "first")
    await gate.prompt()
    ticket = (await refusal(append(gate, hold=BRIEFLY), "approval_pending")).details["ticket"]
    await gate.answer(duration="always")
    await first
    await gate.configure("version = 1")
    await refusal(wait(gate, ticket), "conflict")
    assert ledger.entries == ["first"]


async def test_a_dismissed_caller_leaves_nothing_to_the_next_of_its_name(gate, ledger):
    ticket = await pending(gate, caller="token:a")
    await approve_unattended(gate)
    gate.service.dismiss("token:a")
    await refusal(wait(gate, ticket, caller="token:a"), "not_found")
    repeat = append(gate, caller="token:a")
    await gate.answer(allow=False)
    await refusal(repeat, "denied")
    assert ledger.entries == []
