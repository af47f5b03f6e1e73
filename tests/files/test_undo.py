import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from deskgate_capabilities.files.capability import files_capability
from deskgate_capabilities.files.undo import store
from tests.files.trees import snapshot
from tests.support.gate import refusal, running
from tests.support.systems import WINDOWS

CHANGES = [
    ("write", {"path": "r/new/deep/a", "text": "new"}),
    ("write", {"path": "r/a", "text": "more", "mode": "append"}),
    ("write", {"path": "r/a", "text": "other", "mode": "overwrite"}),
    ("edit", {"path": "r/d/b", "edits": [{"old": "B", "new": "edited"}]}),
    ("mkdir", {"path": "r/x/y"}),
    ("copy", {"path": "r/d", "to": "r/p/copy"}),
    ("copy", {"path": "r/d/b", "to": "r/a", "overwrite": True}),
    ("move", {"path": "r/c", "to": "r/a", "overwrite": True}),
    ("move", {"path": "r/d/b", "to": "r/q/b"}),
    ("delete", {"path": "r/a"}),
    ("delete", {"path": "r/d", "recursive": True}),
    ("delete", {"path": "r/s", "recursive": True}),
]


def populate(files):
    files.put("a", "A").chmod(0o751)
    files.put("c", "C")
    os.link(files.put("d/b", "B"), files.root / "d/hard")
    (files.root / "d/link").symlink_to("b")
    for name in ("a", "t/.env", "t/b", "t/u/c"):
        files.put(f"s/{name}", name)
    (files.root / "s/t").chmod(0o700)


@pytest.mark.parametrize(("name", "arguments"), CHANGES)
async def test_every_change_can_be_undone_and_so_can_the_undo(files, name, arguments):
    populate(files)
    states = [snapshot(files.root)]
    result = await files.harness.call("POST", f"/files/{name}", **arguments)
    states.append(snapshot(files.root))
    assert states[0] != states[1]
    for turn in range(4):
        result = await files.post("undo", change=result["change"])
        assert snapshot(files.root) == states[turn % 2]


async def test_undo_goes_back_through_all_changes_after_a_restart(files, tmp_path):
    populate(files)
    config, states = files.harness.service.locations.config_file.read_text(), []

    def app():
        return running(tmp_path / "restarted", lambda places: [files_capability(places)], config)

    async with app() as first:
        for name, arguments in CHANGES:
            states.append(snapshot(files.root))
            await first.call("POST", f"/files/{name}", **arguments)
    async with app() as second:
        while states:
            await second.call("POST", "/files/undo")
            assert snapshot(files.root) == states.pop()
        await refusal(second.call("POST", "/files/undo"), "not_found")


@pytest.mark.parametrize(
    ("number", "touched"),
    [
        (0, "new/deep/a"), (1, "a"), (2, "a"), (4, "x/y/later"), (5, "p/copy/b"), (7, "c"),
        (9, "a"), (11, "s/t/b"),
    ],
)  # fmt: skip
async def test_undo_never_overwrites_later_work(files, number, touched):
    populate(files)
    name, arguments = CHANGES[number]
    await files.harness.call("POST", f"/files/{name}", **arguments)
    files.put(touched, "later")
    before = snapshot(files.root)
    await refusal(files.post("undo"), "conflict")
    assert snapshot(files.root) == before


@pytest.mark.parametrize("removed", ["s", "s/t"])
async def test_a_delete_is_undone_after_the_person_removed_what_it_left(files, removed):
    populate(files)
    before = snapshot(files.root)
    del before[0, "s/t/.env"]
    await files.post("delete", "r/s", recursive=True)
    shutil.rmtree(files.root / removed)
    await files.post("undo")
    assert snapshot(files.root) == before


async def test_a_redone_delete_takes_nothing_that_came_later(files):
    populate(files)
    await files.post("delete", "r/s", recursive=True)
    undo = (await files.post("undo"))["change"]
    files.put("s/later")
    await refusal(files.post("undo", change=undo), "conflict")


async def test_a_deleted_file_that_cannot_be_read_comes_back(files):
    path = files.put("d/locked")
    path.chmod(0)
    if os.access(path, os.R_OK):
        pytest.skip("root can read everything")
    await files.post("delete", "r/d", recursive=True)
    await files.post("undo")
    assert path.stat().st_size == 1


async def test_a_change_is_undone_once_unless_it_was_redone(files):
    change = (await files.post("write", "r/a", text="x"))["change"]
    undo = (await files.post("undo", change=change))["change"]
    assert undo in (await refusal(files.post("undo", change=change), "conflict")).message
    await files.post("undo", change=undo)
    await files.post("undo", change=change)
    assert snapshot(files.root) == {}


async def test_agents_undo_their_own_changes_and_the_person_anyones(files):
    await files.post("write", "r/a", text="x", caller="mcp:one")
    theirs = (await files.post("write", "r/b", text="x", caller="mcp:two"))["change"]
    await refusal(files.post("undo", change=theirs, caller="mcp:one"), "not_found")
    await files.post("undo", caller="mcp:one")
    assert await files.names() == ["b"]
    await files.post("undo")
    assert await files.names() == []


async def test_undo_is_a_write_like_any_other(files):
    files.put("a", "old\n")
    await files.edit("r/a", "old", "new")
    await files.expose('write = "deny"')
    await refusal(files.post("undo"), "denied")
    await files.expose('hide = ["a"]')
    await refusal(files.post("undo"), "not_exposed")
    await files.expose('write = "ask"')
    call = files.post("undo")
    assert "-new\n+old\n" in (await files.harness.answer()).question.preview.text
    await call


async def test_a_change_too_large_to_keep_asks_and_says_so(files):
    os.truncate(files.put("huge"), 3 * 1024**3)
    call = files.post("delete", "r/huge")
    assert (await files.harness.answer()).question.warnings == ("This cannot be undone.",)
    await call
    assert snapshot(files.root) == {}
    await refusal(files.post("undo"), "too_large")


async def test_the_oldest_changes_go_when_the_store_is_full_or_old(files, tmp_path, monkeypatch):
    kept, changes = tmp_path / "app/data/undo/kept", []
    for name in "abc":
        os.truncate(files.put(name), 900 * 1024**2)
        changes.append((await files.post("delete", f"r/{name}"))["change"])
    assert sorted(os.listdir(kept)) == sorted(changes[1:])
    assert WINDOWS or kept.stat().st_mode & 0o077 == kept.parent.stat().st_mode & 0o077 == 0
    await refusal(files.post("undo", change=changes[0]), "not_found")
    monkeypatch.setattr(store, "KEPT_SECONDS", 0)
    await files.post("mkdir", "r/d")
    assert os.listdir(kept) == []


async def test_a_journal_of_a_newer_version_stops_changes_but_not_reads(files, tmp_path):
    config = files.harness.service.locations.config_file.read_text()
    (tmp_path / "older/data/undo").mkdir(parents=True)
    with closing(sqlite3.connect(tmp_path / "older/data/undo/journal.sqlite3")) as journal:
        journal.execute("PRAGMA user_version = 99")
    async with running(
        tmp_path / "older", lambda places: [files_capability(places)], config
    ) as app:
        error = await refusal(app.call("POST", "/files/mkdir", path="r/d"), "unavailable")
        assert "newer" in error.message
        assert (await app.call("GET", "/files/list", path="r"))["entries"] == []
