"""A call that the person confirmed in the window."""

import re
from pathlib import Path

import deskgate
import deskgate_ui
from deskgate.catalog import Invocation
from tests.support.gate import refusal, running
from tests.support.ledger import Ledger


def confirmed(gate):
    call = Invocation("POST", "/ledger/append", body={"text": "x"}, caller="cli", by_person=True)
    return gate.service.catalog.invoke(call)


async def test_it_is_logged_and_passes_a_pause_without_a_prompt(home):
    async with running(home, Ledger().capabilities) as gate:
        await gate.service.set_paused(True)
        await confirmed(gate)
        (record,) = await gate.service.latest_calls(9)
        assert (record.caller, record.decided_by, record.outcome) == ("window", "you", "ok")
        assert not gate.person.seen
        await refusal(gate.call("POST", "/ledger/append", text="x"), "paused")
        await refusal(gate.call("POST", "/ledger/append", text="x", by_person=True), "invalid")


async def test_a_denial_still_wins(home):
    rule = '[[rules]]\ndecision = "deny"\naction = "clipboard.write"\ncaller = "cli"'
    async with running(home, Ledger().capabilities, rule) as gate:
        await refusal(confirmed(gate), "denied")


def test_only_the_activity_page_claims_it():
    folders = [Path(package.__file__).parent for package in (deskgate, deskgate_ui)]
    claim = re.compile(r"\bby_person=|\.by_person = ")
    sources = [file for folder in folders for file in folder.rglob("*.py")]
    claiming = [file for file in sources if claim.search(file.read_text(encoding="utf-8"))]
    assert [file.parts[-2:] for file in claiming] == [("activity", "requests.py")]
