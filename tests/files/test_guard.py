import asyncio
import itertools
import os
import threading
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskgate.config.model import Config, Folder
from deskgate.errors import CallError
from deskgate.gate.endpoint import Context
from deskgate.locations import Locations
from deskgate_capabilities.files import observations, roots, system
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.files.links import windows_problem
from deskgate_capabilities.files.opening import open_file
from tests.files.trees import snapshot
from tests.support.gate import refusal
from tests.support.systems import WINDOWS, linux_only


def guard_for(tmp_path, **folder):
    (tmp_path / "R").mkdir(exist_ok=True)
    config = Config(folders={"r": Folder(path=str(tmp_path / "R"), **folder)})
    return Guard(Locations.under(tmp_path / "app"), Context(config, "cli"))


async def test_a_path_is_absolute_from_home_or_from_a_folder(files, home):
    files.put("a.txt", "hello")
    (home / "link").symlink_to(files.root)
    for path in ("r/a.txt", f"{files.root}/a.txt", "~/link/a.txt", "r/missing/../a.txt"):
        assert (await files.get("read", path))["text"] == "hello"
    error = await refusal(files.get("read", "R/a.txt"), "not_exposed")
    assert 'Did you mean "r"' in error.message
    await refusal(files.get("read", "r/a\0"), "invalid")
    await refusal(files.get("read", "r/" + "a/" * 3000), "too_large")
    await refusal(files.get("read", "r/" + "a" * 300), "invalid")


async def test_links_out_of_a_folder_lead_nowhere(files):
    (files.outside / "a").write_text("secret")
    (files.root / "l").symlink_to(files.outside)
    (files.root / "dangling").symlink_to(files.outside / "new")
    before = snapshot(files.outside)
    await refusal(files.get("read", "r/l/a"), "not_exposed")
    await refusal(files.get("list", "r/l"), "not_exposed")
    await refusal(files.post("write", "r/l/new", text="x"), "not_exposed")
    await refusal(files.post("write", "r/dangling", text="x"), "not_exposed")
    await refusal(files.post("copy", "r/l", to="r/copy"), "not_exposed")
    assert (await files.get("search", "r", pattern="secret"))["matches"] == []
    await files.post("delete", "r/l", recursive=True)
    assert snapshot(files.outside) == before


async def test_a_folder_whose_name_only_starts_the_same_is_outside(files):
    (files.root.parent / "R-2").mkdir()
    (files.root.parent / "R-2/a").write_text("secret")
    await refusal(files.get("read", f"{files.root}-2/a"), "not_exposed")


async def test_a_loop_of_links_is_an_error(files):
    (files.root / "a").symlink_to("b")
    (files.root / "b").symlink_to("a")
    assert "loop" in (await refusal(files.get("read", "r/a"), "conflict")).message


NAMES = ["R", "O", "d", "a", "..", ".", "up", "out", "in", "abs", "env", ".env", "new"]


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(NAMES), max_size=7))
def test_a_path_is_judged_by_where_it_leads(tmp_path, names):
    root = tmp_path / "R"
    if not root.exists():
        (root / "d").mkdir(parents=True)
        (tmp_path / "O").mkdir()
        for folder in (root, root / "d", tmp_path / "O"):
            (folder / "a").write_text(str(folder / "a"))
            (folder / ".env").write_text("secret")
            links = {"up": "..", "out": "../O", "in": "../R/d", "abs": root, "env": ".env"}
            for name, target in links.items():
                (folder / name).symlink_to(target)
    path = os.path.join(root, *names)
    real = os.path.realpath(path)
    reachable = (real + "/").startswith(f"{root}/") and ".env" not in real
    try:
        place = guard_for(tmp_path).resolve(path)
    except CallError as error:
        assert error.reason == "not_exposed"
        assert not reachable or {"env", ".env"} & set(names)
    else:
        assert reachable
        assert place.path == real == os.path.normpath(root / place.inside)


@pytest.mark.parametrize("old_kernel", [False, True])
@pytest.mark.parametrize("swapped", ["d", "d/a"])
def test_a_link_swapped_in_after_the_check_is_not_followed(
    tmp_path, monkeypatch, swapped, old_kernel
):
    if old_kernel:
        monkeypatch.setattr(system, "_OPENAT2", 9999)
    for top in ("R", "O"):
        (tmp_path / top / "d").mkdir(parents=True)
        (tmp_path / top / "d/a").write_text(top)
    place = guard_for(tmp_path).resolve("r/d/a")
    with open_file(place) as file:
        assert file.read() == b"R"
    (tmp_path / "R" / swapped).rename(tmp_path / "away")
    (tmp_path / "R" / swapped).symlink_to(tmp_path / "O" / swapped)
    with pytest.raises(CallError), open_file(place):
        pass


async def test_a_link_swapped_all_the_time_never_lets_a_call_out(files):
    files.put("real/a", "inside")
    (files.outside / "a").write_text("secret")
    (files.root / "link").symlink_to(files.outside)
    before, stop = snapshot(files.outside), threading.Event()

    def swap():
        for name in itertools.cycle(("real", "link")):
            if stop.is_set():
                return
            try:
                os.rename(files.root / name, files.root / "d")
                stop.wait(0.0005)
                os.rename(files.root / "d", files.root / name)
            except OSError:  # a write has made a directory of that name
                os.rename(files.root / "d", files.root / f"made-{os.urandom(4).hex()}")

    thread = threading.Thread(target=swap)
    thread.start()
    try:
        for _ in range(60):
            outcomes = await asyncio.gather(
                files.get("read", "r/d/a"),
                files.get("search", "r", pattern="secr"),
                files.post("write", "r/d/a", text="changed", mode="overwrite"),
                return_exceptions=True,
            )
            assert "secret" not in repr(outcomes)
    finally:
        stop.set()
        thread.join()
    assert snapshot(files.outside) == before


@pytest.mark.parametrize(
    "name",
    [
        ".env", ".env.local", "a/.ENV", ".e\u200cnv", ".env.", ".ssh/config", ".\u017f\u017fh/x",
        ".gnupg/x", ".aws/credentials", ".config/gcloud/x", ".npmrc", "k/id_ed25519", "tls.pem",
        "v.kdbx", ".mozilla/firefox/p/prefs.js", "AppData/Local/Google/Chrome/User Data/x",
    ],
)  # fmt: skip
def test_secrets_are_hidden_in_every_spelling(tmp_path, name):
    cause = "drops the dot" if WINDOWS and name.endswith(".") else "not exposed"
    with pytest.raises(CallError, match=cause):
        guard_for(tmp_path).resolve(f"r/{name}")


@pytest.mark.parametrize("name", [".env.example", ".env.prod.sample", "id_rsa.pub", "cacert.pem"])
def test_what_only_looks_like_a_secret_is_not_hidden(tmp_path, name):
    assert guard_for(tmp_path).resolve(f"r/{name}").inside == name


async def test_hidden_entries_show_nowhere_and_answer_the_same_if_missing(files):
    await files.expose('write = "allow"\nhide = ["private/", "/caf\u00e9", "!.env.test"]')
    for name in (".env", "private/a", "cafe\u0301", "d/.ssh/k"):
        files.put(name, "secret")
    files.put(".env.test", "shown")
    (files.root / "alias").symlink_to(".env")
    assert await files.names(depth=5) == [".env.test", "alias", "d"]
    assert await files.get("find", "r", glob="*env") == {"paths": []}
    assert (await files.get("search", "r", pattern="secret", ignored=True))["matches"] == []
    for name in (".env", "alias", "private", "PRIVATE/a", "CAFE\u0301", "d/.env", "d/private"):
        await refusal(files.get("info", f"r/{name}"), "not_exposed")
    await refusal(files.post("move", "r/.env.test", to="r/.env.prod"), "not_exposed")


async def test_exposing_a_secret_directory_reveals_only_what_is_named(files):
    keys = files.put(".ssh/work_key").parent
    files.put(".ssh/known_hosts")
    await files.expose(more=f"[folders.ssh]\npath = '{keys}'\nhide = ['!known_hosts']")
    assert await files.names("ssh") == ["known_hosts"]


async def test_dotfiles_are_judged_by_the_names_that_link_to_them(files, home):
    (home / ".ssh").symlink_to(files.put("dotfiles/ssh/work").parent)
    (home / ".bashrc").symlink_to(files.put("dotfiles/bashrc"))
    assert await files.names("r/dotfiles") == ["bashrc"]
    call = files.post("write", "r/dotfiles/bashrc", text="x", mode="append")
    await files.harness.answer(False)
    await refusal(call, "denied")


async def test_what_is_still_missing_behind_a_linked_config_folder_asks(files, home):
    (home / ".config").symlink_to(files.put("dotfiles/config/other").parent)
    call = files.post("write", "r/dotfiles/config/autostart/a.desktop", text="x")
    await files.harness.answer(False)
    await refusal(call, "denied")


def test_links_and_folders_that_change_between_calls_count_at_once(tmp_path, home, monkeypatch):
    monkeypatch.setattr(observations, "_TICK_SECONDS", 0.02)
    root = tmp_path / "R"
    for directory in (home / ".config", tmp_path / "app/data", *(root / name for name in "abcde")):
        directory.mkdir(parents=True)
    (root / "f").touch()
    (tmp_path / "hop").symlink_to(root / "a")

    def relink(link, target):
        link.unlink()
        link.symlink_to(target)

    def move_data():
        (tmp_path / "app/data").rename(root / "e/data")
        (tmp_path / "app/data").symlink_to(root / "e/data")

    for closed, change in [
        ("a", lambda: (home / ".ssh").symlink_to(tmp_path / "hop")),
        ("b", lambda: relink(tmp_path / "hop", root / "b")),
        ("c", lambda: (home / ".config/gcloud").symlink_to(root / "c")),
        ("d", lambda: relink(home / ".config/gcloud", root / "d")),
        ("f", lambda: os.link(root / "f", tmp_path / "app/data/history")),
        ("e/data/new", move_data),
    ]:
        time.sleep(0.03)  # until the directories' times can be trusted
        assert guard_for(tmp_path).private is guard_for(tmp_path).private
        guard_for(tmp_path).resolve(f"r/{closed}")
        change()
        with pytest.raises(CallError, match="not exposed"):
            guard_for(tmp_path).resolve(f"r/{closed}")
    root.rename(tmp_path / "moved")
    root.symlink_to("moved")
    assert guard_for(tmp_path).resolve("r/a").path == str(tmp_path / "moved/a")


async def test_own_files_are_out_of_reach_whatever_is_exposed(files, tmp_path, home):
    config = files.harness.service.locations.config_file
    dotfile = files.put("dotfiles/deskgate.toml", config.read_text())
    config.unlink()
    config.symlink_to(dotfile)
    os.link(dotfile, files.root / "hard")
    await files.expose(more="[folders.all]\npath = '/'\nwrite = 'allow'\nhide = ['!*']")
    usual = Locations.usual().config_file
    journal = tmp_path / "app/data/undo/journal.sqlite3"
    for path in (config, dotfile, "r/hard", usual, journal, "/proc/self/environ", "/proc/self/mem"):
        await refusal(files.get("read", str(path), raw=True), "not_exposed")
        await refusal(files.post("write", str(path), text="", mode="overwrite"), "not_exposed")
    assert "app" not in await files.names(str(tmp_path))
    assert (await files.get("search", str(tmp_path), pattern="folders.all"))["matches"] == []
    await refusal(files.post("move", "r/dotfiles", to="r/elsewhere"), "denied")
    files.put("planted/deskgate/config.toml")
    await refusal(files.post("copy", "r/planted", to=str(usual.parent.parent)), "denied")
    await files.post("copy", "r", to=str(home / "copy"))
    assert not (home / "copy/hard").exists()
    assert os.listdir(home / "copy/dotfiles") == []


async def test_a_link_cannot_be_moved_to_where_an_exposed_folder_is_looked_for(files):
    (files.root / "bait").symlink_to(files.outside)
    (files.root / "real").mkdir()
    (files.root / "way").symlink_to("real")
    await files.expose(
        more=f"[folders.a]\npath = '{files.root}/way'\n[folders.b]\npath = '{files.root}/gone/b'"
    )
    await refusal(files.post("move", "r/bait", to="r/way", overwrite=True), "denied")
    await refusal(files.post("move", "r/bait", to="r/gone"), "denied")
    await refusal(files.post("delete", "r", recursive=True), "denied")


async def test_the_innermost_folder_and_deny_rules_govern_what_a_walk_shows(files):
    for name in ("open/a", "closed/a", "asking/a", "ruled/a"):
        files.put(f"top/{name}", "needle")
    await files.expose(
        more=f"[folders.closed]\npath = '{files.root}/top/closed'\nread = 'deny'\n"
        f"[folders.asking]\npath = '{files.root}/top/asking'\nread = 'ask'\n"
        "[[rules]]\ndecision = 'deny'\naction = 'files.read'\npath = 'r/top/ruled'"
    )
    assert await files.names("r/top", depth=3) == ["open", "open/a"]
    found = await files.get("search", "r", pattern="needle")
    assert [match["path"] for match in found["matches"]] == ["r/top/open/a"]
    assert found["skipped"] == {
        "denied": {"count": 2, "examples": []},
        "needs_own_call": {"count": 1, "examples": ["top/asking"]},
    }
    await refusal(files.get("read", "r/top/closed/a"), "denied")
    await refusal(files.post("move", "r/top", to="r/moved"), "denied")
    assert (await files.post("copy", "r/top", to="r/copy"))["left_out"]
    assert os.listdir(files.root / "copy") == ["open"]


@pytest.mark.parametrize("action", ["files.read", "files.write"])
async def test_a_parent_cannot_take_along_what_a_rule_denies(files, action):
    files.put("d/kept/a")
    await files.expose(more=f"[[rules]]\ndecision = 'deny'\naction = '{action}'\npath = 'r/d/kept'")
    await refusal(files.post("move", "r/d", to="r/e"), "denied")
    await refusal(files.post("delete", "r/d", recursive=True), "denied")


async def test_a_parent_neither_reveals_nor_destroys_what_is_hidden(files):
    await files.expose('write = "allow"\nhide = ["/d/notes", "/e/a"]')
    files.put("d/notes", "secret")
    files.put("d/a")
    before = snapshot(files.root)
    assert "notes" not in (await refusal(files.post("move", "r/d", to="r/f"), "denied")).message
    await refusal(files.post("copy", "r/d", to="r/e"), "denied")
    assert snapshot(files.root) == before
    await files.post("copy", "r/d", to="r/f")
    assert os.listdir(files.root / "f") == ["a"]


async def test_a_delete_takes_all_but_what_is_hidden(files):
    for name in ("a/index.js", "b/lib/index.js", "b/test/key.pem", "b/test/a.js", ".bin/a"):
        files.put(f"node_modules/{name}")
    result = await files.post("delete", "r/node_modules", recursive=True)
    assert "still in r/node_modules" in result["left_out"]
    assert "key.pem" not in repr(result)
    assert await files.names("r/node_modules", depth=9) == ["b", "b/test"]
    await refusal(files.post("delete", "r/node_modules", recursive=True), "denied")
    assert (files.root / "node_modules/b/test/key.pem").read_text() == "x"


async def test_a_move_takes_along_what_stays_hidden_in_its_folder(files):
    await files.expose(more=f"[folders.shared]\npath = '{files.outside}'\nwrite = 'allow'")
    files.put("old/.env", "secret")
    files.put("old/.config/gcloud/token", "secret")
    before = snapshot(files.root)
    await refusal(files.post("move", "r/old", to="shared/old"), "denied")
    await refusal(files.post("move", "r/old/.config", to="r/old/config"), "denied")
    await files.post("move", "r/old", to="r/new")
    assert (files.root / "new/.env").read_text() == "secret"
    assert await files.names("r/new", depth=9) == [".config"]
    await files.post("undo")
    assert snapshot(files.root) == before


async def test_a_link_by_which_a_secret_is_known_stays_where_it_is(files, home):
    (files.root / "d").mkdir()
    (files.root / "d/.aws").symlink_to(files.put("store/token").parent)
    (home / ".aws").symlink_to(files.root / "d/.aws")
    await refusal(files.post("move", "r/d", to="r/e"), "denied")
    await refusal(files.get("read", "r/store/token"), "not_exposed")


async def test_of_two_names_for_one_place_the_stricter_governs(files, tmp_path):
    (tmp_path / "twin").symlink_to(files.root)
    files.put("a")
    files.put("b")
    await files.expose(more=f"[folders.t]\npath = '{tmp_path}/twin'\nwrite = 'deny'\nhide = ['b']")
    await refusal(files.post("write", "r/new", text="x"), "denied")
    assert await files.names() == ["a"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("write", {"path": "r/.git/hooks/pre-commit", "text": "x"}),
        ("write", {"path": "r/sub/.git", "text": "gitdir: ../plain"}),
        ("write", {"path": "r/.BASHRC", "text": "x"}),
        ("write", {"path": "r/.config/autostart/a.desktop", "text": "x"}),
        ("write", {"path": "r/.mcp.json", "text": "x"}),
        ("write", {"path": "r/innocent", "text": "x", "mode": "append"}),
        ("edit", {"path": "r/.git/config", "edits": [{"old": "x", "new": "y"}]}),
        ("copy", {"path": "r/plain/tasks.json", "to": "r/.zshrc"}),
        ("copy", {"path": "r/plain", "to": "r/.vscode"}),
        ("move", {"path": "r/plain", "to": "r/.vscode"}),
        ("move", {"path": "r/link", "to": "r/.vscode"}),
        ("delete", {"path": "r/.git", "recursive": True}),
    ],
)
async def test_what_runs_by_itself_always_asks(files, name, arguments):
    files.put("plain/tasks.json")
    (files.root / "innocent").symlink_to(files.put(".git/config"))
    (files.root / "link").symlink_to("plain")
    before = snapshot(files.root)
    call = files.harness.call("POST", f"/files/{name}", **arguments)
    prompt = await files.harness.answer(False)
    assert "runs by itself" in prompt.question.warnings[0]
    await refusal(call, "denied")
    assert snapshot(files.root) == before


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("write", {"path": "r/tools/server.py", "text": "y", "mode": "overwrite"}),
        ("write", {"path": "r/new/later.py", "text": "y"}),
        ("move", {"path": "r/tools", "to": "r/moved"}),
        ("copy", {"path": "r/tools", "to": "r/new"}),
    ],
)
async def test_a_file_that_a_mount_names_always_asks(files, name, arguments):
    files.put("tools/server.py")
    mount = f"command = 'x'\nargs = ['tools/server.py', 'new/later.py', '.']\ncwd = '{files.root}'"
    await files.expose(more=f"[mounts.m]\n{mount}")
    await files.harness.call("POST", "/files/write", path="r/tools/notes.txt", text="y")
    call = files.harness.call("POST", f"/files/{name}", **arguments)
    assert "runs by itself" in (await files.harness.answer(False)).question.warnings[0]
    await refusal(call, "denied")


async def test_a_missing_folder_is_offline_and_returns_by_itself(files, tmp_path):
    files.put("a", "here")
    await files.expose(more=f"[folders.usb]\npath = '{tmp_path}/usb'\nwrite = 'allow'")
    folders = (await files.get("folders"))["folders"]
    assert {each["name"]: each["state"] for each in folders} == {"r": "online", "usb": "offline"}
    await refusal(files.post("write", "usb/a", text="x"), "offline")
    assert (await files.get("read", "r/a"))["text"] == "here"
    (tmp_path / "usb").mkdir()
    assert await files.names("usb") == []


async def test_a_folder_that_never_answers_holds_up_no_other(files, tmp_path, monkeypatch):
    dead, released, look_at = str(tmp_path / "dead"), threading.Event(), roots._look_at
    monkeypatch.setattr(roots, "PATIENCE_SECONDS", 0.3)
    monkeypatch.setattr(
        roots, "_look_at", lambda path: released.wait() if path == dead else look_at(path)
    )
    await files.expose(more=f"[folders.dead]\npath = '{dead}'")
    try:
        assert await files.names() == []
        await refusal(files.get("list", "dead"), "offline")
    finally:
        released.set()


@linux_only("elsewhere a name cannot be any bytes")
async def test_a_name_that_is_not_unicode_can_be_listed_and_used(files):
    files.put(os.fsdecode(b"caf\xe9"), "needle")
    (name,) = await files.names()
    assert name == "caf\ufffdDCE9"
    assert (await files.get("search", "r", pattern="needle"))["matches"][0]["path"] == f"r/{name}"
    await files.post("move", f"r/{name}", to="r/plain")
    await files.post("undo")
    assert (await files.get("read", f"r/{name}"))["text"] == "needle"


@pytest.mark.parametrize(
    "path",
    [
        r"C:\R\a.txt:stream", r"C:\R\.env::$DATA", r"C:\R\NUL", r"C:\R\com1.txt", r"C:\R\.env. ",
        r"C:a", r"\R\a", r"\\?\C:\O\a", r"\\.\PhysicalDrive0", "//?/UNC/server/share", r"C:\R\a<",
    ],
)  # fmt: skip
def test_windows_spellings_of_something_else_are_refused(path):
    assert windows_problem(path)


@pytest.mark.parametrize("path", [r"C:\R\a.txt", "c:/R/../console.log", r"\\server\share\a"])
def test_plain_windows_paths_pass(path):
    assert windows_problem(path) is None
