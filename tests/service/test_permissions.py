import pytest

from deskgate import rule_uses
from deskgate.errors import DeskgateError
from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.systems import WINDOWS
from tests.support.waiting import eventually

READING = '[[rules]]\ndecision = "allow"\naction = "clipboard.read"\n'
NO_WRITING = '[[rules]]\ndecision = "deny"\naction = "clipboard.write"\ncaller = "cli"\n'


def used(gate):
    return [each.last_used is not None for each in gate.service.permissions().rules]


async def test_last_use_follows_its_rule_through_reordering_and_a_restart(home):
    async with running(home, Ledger().capabilities, READING + NO_WRITING) as gate:
        await gate.call("GET", "/ledger/read")
        assert used(gate) == [True, False]
        await gate.configure(NO_WRITING + READING)
        assert used(gate) == [False, True]
    assert WINDOWS or (home / "data/rule-uses.json").stat().st_mode & 0o077 == 0
    async with running(home, Ledger().capabilities) as gate:
        assert used(gate) == [False, True]
        await refusal(gate.call("POST", "/ledger/append", text="x"), "denied")
        assert used(gate) == [True, True]


async def test_last_use_is_saved_while_the_app_runs(home, monkeypatch):
    monkeypatch.setattr(rule_uses, "SAVE_SECONDS", 0)
    async with running(home, Ledger().capabilities, READING) as gate:
        await gate.call("GET", "/ledger/read")
        assert await eventually((home / "data/rule-uses.json").exists)


@pytest.mark.parametrize(("content", "is_kept"), [('{"version": 2}', True), ("{oops", False)])
async def test_a_newer_store_is_left_alone_and_a_damaged_one_replaced(home, content, is_kept):
    store = home / "data/rule-uses.json"
    store.parent.mkdir()
    store.write_text(content)
    async with running(home, Ledger().capabilities, READING) as gate:
        await gate.call("GET", "/ledger/read")
        assert used(gate) == [True]
    assert (store.read_text() == content) == is_kept


async def test_revoking_removes_the_rule_shown_wherever_it_has_moved(home):
    async with running(home, Ledger().capabilities, READING + NO_WRITING) as gate:
        shown, other = gate.service.permissions().rules
        gate.service.locations.config_file.write_text(NO_WRITING + READING + READING)
        await gate.service.revoke(shown)
        assert gate.service.config.rules == (other.rule,)
        with pytest.raises(DeskgateError, match="meanwhile"):
            await gate.service.revoke(shown)
        assert gate.service.config.rules == (other.rule,)


async def test_a_grant_has_a_last_use(home):
    async with running(home, Ledger().capabilities) as gate:
        call = gate.call("GET", "/ledger/read")
        await gate.answer(duration="until quit")
        await call
        assert gate.service.permissions().grants[0].last_used is None
        await gate.call("GET", "/ledger/read")
        assert gate.service.permissions().grants[0].last_used


async def test_only_an_outside_edit_that_widens_is_announced(home):
    async with running(home, Ledger().capabilities, READING) as gate:
        notices = []
        gate.service.notice_listeners.add(notices.append)
        await gate.service.edit_config(lambda editor: editor.set_level("desktop.open", "allow"))
        await gate.configure("version = 1")
        assert notices == []
        gate.service.locations.config_file.write_text('[clipboard]\nwrite = "allow"')
        await gate.service.edit_config(lambda editor: editor.set_level("desktop.open", "allow"))
        [notice] = notices
        assert notice.endswith("widened access: clipboard.write went from ask to allow")


async def test_a_reordering_that_reveals_is_announced_beside_a_new_pattern(home):
    folder = f"[folders.a]\npath = '{home / 'a'}'\n"
    async with running(home, Ledger().capabilities, folder + 'hide = ["!x", "*"]') as gate:
        notices = []
        gate.service.notice_listeners.add(notices.append)
        await gate.configure(folder + 'hide = ["*", "!x", "y"]')
        assert notices[-1].endswith("a no longer hides x")
