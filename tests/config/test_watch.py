import asyncio
import shutil
import sys

import pytest

from tests.support.gate import refusal, running
from tests.support.ledger import Ledger
from tests.support.waiting import eventually


def numbered(number):
    return f"[approvals]\nexpire_seconds = {number}\n"


async def takes_effect(gate, number):
    await eventually(lambda: gate.service.config.approvals.expire_seconds == number)


@pytest.fixture
async def gate(home):
    async with running(home / "deskgate", Ledger().capabilities, numbered(1)) as harness:
        yield harness


def in_place(file, text):
    file.write_text(text)


def by_rename(file, text):
    file.with_suffix(".new").write_text(text)
    file.with_suffix(".new").replace(file)


def delete_then_create(file, text):
    file.unlink()
    file.write_text(text)


def backup_then_create(file, text):
    file.replace(file.parent.parent / "backup")
    file.write_text(text)


def by_replacing_the_folder(file, text):
    shutil.rmtree(file.parent)
    file.parent.mkdir()
    file.write_text(text)


WAYS = [in_place, by_rename, delete_then_create, backup_then_create]


@pytest.mark.parametrize("save", WAYS)
async def test_every_way_of_saving(gate, save):
    for number in (2, 3):
        save(gate.service.locations.config_file, numbered(number))
        await takes_effect(gate, number)


@pytest.mark.parametrize("save", [*WAYS, by_replacing_the_folder])
async def test_every_way_of_saving_behind_a_dotfiles_link(gate, home, save):
    real = home / "dotfiles" / "deskgate" / "settings.toml"
    real.parent.mkdir(parents=True)
    real.write_text(numbered(2))
    link = gate.service.locations.config_file
    link.unlink()
    link.symlink_to("../dotfiles/deskgate/settings.toml")
    await takes_effect(gate, 2)
    for number in (3, 4):
        save(real, numbered(number))
        await takes_effect(gate, number)


async def test_a_linked_folder_that_is_pointed_elsewhere(gate, home):
    for number in (2, 3):
        (home / str(number)).mkdir()
        (home / str(number) / "settings.toml").write_text(numbered(number))
    (home / "current").symlink_to("2")
    gate.service.locations.config_file.unlink()
    gate.service.locations.config_file.symlink_to(home / "current" / "settings.toml")
    await takes_effect(gate, 2)
    (home / "next").symlink_to("3")
    (home / "next").replace(home / "current")
    await takes_effect(gate, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can tell that a writer is open")
async def test_half_a_file_is_not_applied(gate):
    with gate.service.locations.config_file.open("w") as file:
        file.write(numbered(2))
        file.flush()
        await asyncio.sleep(0.3)
        assert gate.service.config.approvals.expire_seconds == 1
        file.write('[clipboard]\nread = "deny"')
    await takes_effect(gate, 2)
    assert gate.service.config.clipboard.read == "deny"


@pytest.mark.parametrize(("text", "says"), [("oops", "line 1"), ("", "empty"), (None, "missing")])
async def test_the_last_good_config_stays_in_force(gate, text, says):
    file = gate.service.locations.config_file
    file.unlink() if text is None else file.write_text(text)
    assert says in await eventually(lambda: gate.service.status().config_error)
    assert gate.service.status().state == "trouble"
    assert gate.service.config.approvals.expire_seconds == 1
    file.write_text(numbered(2))
    await takes_effect(gate, 2)
    assert gate.service.status().problems == ()


@pytest.mark.parametrize("text", ['[clipboard]\nread = "allow"\nwrit = "deny"', ""])
async def test_broken_at_start_nothing_is_exposed(home, text):
    async with running(home, Ledger().capabilities, text) as gate:
        assert [each.path for each in gate.service.catalog.describe()] == ["/calls/wait"]
        await refusal(gate.call("GET", "/ledger/read"), "denied")
        assert gate.service.locations.config_file.read_text() == text
