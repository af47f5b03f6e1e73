import json
import os
import stat
import sys
import threading
import tomllib

import pytest

from deskgate.errors import DeskgateError
from deskgate_installers import hosts
from deskgate_installers.hosts import json_scan, user_file
from tests.support.app import BIN, EXE
from tests.support.systems import WINDOWS, posix_only

RELAY = str(BIN / f"deskgate-mcp{EXE}")
CONFIG = "AppData/Roaming" if WINDOWS else ".config"
APPS = "Library/Application Support" if sys.platform == "darwin" else CONFIG
FILES = {
    "claude-desktop": (f"{APPS}/Claude/claude_desktop_config.json", "mcpServers"),
    "claude-code": (".claude.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "vscode": (f"{APPS}/Code/User/mcp.json", "servers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "windsurf": (".codeium/windsurf/mcp_config.json", "mcpServers"),
    "zed": (f"{CONFIG}/zed/settings.json", "context_servers"),
}
ZED = '// Mine\n{\n    "theme": "Öde", // dark\n    /* "vim_mode": true, */\n}\n'
CODEX = 'model = "o"  # quick\n\n[mcp_servers.a]\ncommand = "a"\n\n# Trusted\n[p."/p"]\nx = nan\n'


def state(name):
    return next(each for each in hosts.detect() if each.name == name)


def given_file(name, content):
    file = state(name).config_file
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def entry_of(name):
    text = state(name).config_file.read_text("utf-8-sig")
    data = tomllib.loads(text) if name == "codex" else json_scan.parse(text)
    return data.get(FILES[name][1], {}).get("deskgate")


@pytest.mark.parametrize("name", FILES)
def test_a_host_with_no_file_gets_a_private_one_and_loses_it_again(home, name):
    file = home / FILES[name][0]
    assert (state(name).installed, state(name).connected) == (False, False)
    hosts.add(name)
    assert entry_of(name)["command"] == RELAY
    assert WINDOWS or stat.S_IMODE(file.stat().st_mode) == 0o600
    assert (state(name).connected, state(name).problem) == (True, None)
    hosts.remove(name)
    assert not file.exists()
    assert not state(name).installed


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("zed", ZED),
        ("zed", "\ufeff" + ZED.replace("\n", "\r\n")),
        ("zed", "// nothing yet"),
        ("cursor", ""),
        ("cursor", '{ "mcpServers": { } }'),
        ("cursor", '{"mcpServers": {"a": {}}, "mcpServers": {}}'),
        ("claude-code", '{"projects":{"/p":{"mcpServers":{"deskgate":1}}},"n":1.50}'),
        ("codex", CODEX),
        ("codex", "\ufeff" + CODEX.replace("\n", "\r\n")),
        ("codex", "a = 1"),
        ("codex", "[mcp_servers]\n"),
        ("codex", 'mcp_servers = { a = { command = "a" } }\n'),
        ("codex", 'mcp_servers.a.command = "a"\n'),
    ],
)
def test_adding_twice_changes_nothing_and_removing_restores_the_bytes(name, content):
    file = given_file(name, content)
    (change,) = hosts.add(name)
    added = file.read_bytes()
    assert entry_of(name)["command"] == RELAY
    assert change.backup.read_bytes() == content.encode()
    assert added.startswith(b"\xef\xbb\xbf") == content.startswith("\ufeff")
    assert added.count(b"\r\n") == (added.count(b"\n") if "\r" in content else 0)
    assert hosts.add(name) == []
    assert file.read_bytes() == added
    hosts.remove(name)
    assert file.read_bytes() == content.encode()
    assert hosts.remove(name) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "content"), [("zed", ZED), ("codex", CODEX)])
def test_removing_keeps_what_was_changed_since(monkeypatch, home, name, content, newline):
    monkeypatch.setenv("DESKGATE_HOME", str(home / "other"))
    content = content.replace("\n", newline).encode()
    file = given_file(name, content)
    hosts.add(name)
    later = (b"# later" if name == "codex" else b"// later") + newline.encode()
    file.write_bytes(later + file.read_bytes() + later)
    hosts.remove(name)
    assert file.read_bytes() == later + content + later


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "a = 1\n\n[mcp_servers.'deskgate']\ncommand = 'deskgate-mcp'\nargs = [\n]\n"
            "\n# B\n[b]\n",
            "a = 1\n\n# B\n[b]\n",
        ),
        ("[mcp_servers]\n# A\ndeskgate = { command = 'deskgate-mcp' }\n", "[mcp_servers]\n# A\n"),
    ],
)
def test_an_entry_pasted_into_toml_is_repointed_and_removed(before, after):
    file = given_file("codex", before)
    hosts.add("codex")
    assert entry_of("codex")["command"] == RELAY
    hosts.remove("codex")
    assert file.read_text() == after


@posix_only("its files have no modes")
def test_a_link_and_a_mode_survive_and_the_backup_is_private(home):
    real = home / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    (home / ".claude.json").symlink_to("dotfiles.json")
    (change,) = hosts.add("claude-code")
    assert (home / ".claude.json").is_symlink()
    assert RELAY in real.read_text()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
    assert stat.S_IMODE(change.backup.stat().st_mode) == 0o600
    assert sorted(path.name for path in home.glob("*json*")) == [".claude.json", "dotfiles.json"]


def test_a_created_file_that_became_a_link_is_emptied_and_not_deleted(home):
    hosts.add("cursor")
    file = state("cursor").config_file
    file.symlink_to(file.rename(home / "dotfiles.json"))
    hosts.remove("cursor")
    assert file.read_text() == "{}\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("zed", '{\n"a": }', "not valid JSON.*line 2"),
        ("zed", "[" * 5000, "not valid JSON"),
        ("claude-desktop", '{"a": 1,}', "not valid JSON"),
        ("codex", "a = ", "not valid TOML"),
        ("cursor", "{}".encode("utf-16"), "not UTF-8"),
        ("cursor", "[]", "by name"),
        ("cursor", '{"mcpServers": []}', "by name"),
        ("cursor", '{"mcpServers": {"deskgate": {"url": "x"}}}', "Rename or delete"),
        ("codex", "[mcp_servers.deskgate]\ncommand = 'npx'", "Rename or delete"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_broken_file_or_a_strangers_entry_is_left_untouched(name, content, cause):
    file = given_file(name, content)
    before = file.read_bytes()
    for change in (hosts.add, hosts.remove):
        with pytest.raises(DeskgateError, match=cause):
            change(name)
    assert file.read_bytes() == before
    assert str(file) in state(name).problem
    assert not state(name).connected


def test_a_read_only_file_and_a_folder_in_its_place_are_explained(home):
    given_file("cursor", "{}").chmod(0o444)
    with pytest.raises(DeskgateError, match="read-only"):
        hosts.add("cursor")
    (home / ".claude.json").mkdir()
    cause = "Permission denied" if WINDOWS else "Is a directory"
    with pytest.raises(DeskgateError, match=cause):
        hosts.add("claude-code")
    assert cause in state("claude-code").problem


def test_an_entry_whose_program_has_gone_is_repaired_with_the_persons_additions():
    content = '{"mcpServers": {"deskgate": {"command": "/gone/deskgate-mcp", /* ! */ "trust": 1}}}'
    file = given_file("gemini", content)
    assert "gone" in state("gemini").problem
    hosts.add("gemini")
    assert file.read_text() == content.replace('"/gone/deskgate-mcp"', json.dumps(RELAY))


def test_an_entry_that_is_switched_off_is_reported():
    given_file("codex", f"[mcp_servers.deskgate]\ncommand = '{RELAY}'\nenabled = false\n")
    assert "switched off" in state("codex").problem


def test_a_separate_instance_is_named_in_its_entry_and_kept_from_the_others(monkeypatch, home):
    monkeypatch.setenv("DESKGATE_HOME", "~/other")
    hosts.add("cursor")
    assert entry_of("cursor")["env"] == {"DESKGATE_HOME": str(home / "other")}
    monkeypatch.delenv("DESKGATE_HOME")
    assert not state("cursor").connected
    with pytest.raises(DeskgateError, match="another instance"):
        hosts.add("cursor")


@pytest.mark.parametrize(
    ("variable", "name", "file"),
    [
        ("CODEX_HOME", "codex", "config.toml"),
        ("CLAUDE_CONFIG_DIR", "claude-code", ".claude.json"),
        ("GEMINI_CLI_HOME", "gemini", ".gemini/settings.json"),
        ("APPDATA" if WINDOWS else "XDG_CONFIG_HOME", "zed", "zed/settings.json"),
    ],
)
def test_a_hosts_own_variable_moves_its_file(monkeypatch, tmp_path, variable, name, file):
    monkeypatch.setenv(variable, str(tmp_path))
    assert [change.file for change in hosts.add(name)] == [tmp_path / file]


def test_each_version_of_a_host_gets_the_entry(home):
    folders = [home / CONFIG / "devin", home / ".codeium/windsurf"]
    for folder in folders:
        folder.mkdir(parents=True)
    assert [change.file.parent for change in hosts.add("windsurf")] == folders
    hosts.remove("windsurf")
    assert [os.listdir(folder) for folder in folders] == [[], []]


def test_a_file_that_changed_since_it_was_read_is_not_replaced(tmp_path):
    file = tmp_path / "settings.json"
    file.write_bytes(b"newer")
    assert not user_file.replace(file, b"older", b"ours")
    assert not user_file.replace(file, b"older", None)
    assert file.read_bytes() == b"newer"
    assert os.listdir(tmp_path) == [file.name]


def test_no_save_is_lost_to_a_host_that_keeps_rewriting_a_large_file(home):
    history = {f"/project/{n}": {"history": ["é" * 200] * 5} for n in range(500)}
    file = given_file("claude-code", json.dumps({"saves": 0, "projects": history}, indent=2))

    def save_often():
        for _ in range(10):
            with user_file.hosts_lock(file):
                data = json.loads(file.read_bytes())
                data["saves"] += 1
                (home / "next").write_text(json.dumps(data, indent=2))
                (home / "next").replace(file)

    host = threading.Thread(target=save_often)
    host.start()
    hosts.add("claude-code")
    host.join()
    assert state("claude-code").connected
    hosts.remove("claude-code")
    assert file.read_text() == json.dumps({"saves": 10, "projects": history}, indent=2)


def test_a_lock_left_by_a_crashed_host_is_taken_over(home):
    given_file("claude-code", "{}")
    (home / ".claude.json.lock").mkdir()
    os.utime(home / ".claude.json.lock", (0, 0))
    hosts.add("claude-code")
    assert state("claude-code").connected
