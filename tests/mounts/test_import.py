import json
import os
import sys
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskgate.config import load
from deskgate.config.edit import ConfigEditor
from deskgate.config.file import ConfigFile
from deskgate.config.model import Config, Hub, Mount
from deskgate.config.mounts import KEYRING
from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.tokens import TokenError, Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.variables import resolved
from deskgate_installers import mount_import
from tests.support.desktop import Desktop
from tests.support.systems import posix_only

SECRET = "q7Zx2Lw9Vb4Nk8Rt5Yp3"
WEAK = "hunter2"
URL = "https://example.com/mcp"


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return file


def planned(file, content, config=None, token_names=()):
    plan = mount_import.plan(write(file, content), config or Config(), token_names)
    assert SECRET not in repr(plan) and WEAK not in repr(plan)
    return {each.name: each for each in plan.entries}


@pytest.fixture
def one(home):
    """The entry that comes of a server with these fields."""

    def plan(config=None, **fields):
        return planned(home / "servers.json", {"mcpServers": {"s": fields}}, config)["s"]

    return plan


@pytest.fixture
def locations(home):
    locations = Locations.under(home / "deskgate")
    ConfigFile(locations).create_if_absent()
    return locations


def test_the_format_of_each_host(home):
    vscode = """{ // mine
      "inputs": [{"id": "api-key", "password": true}],
      "servers": {"a": {"type": "http", "url": "https://example.com/sse",
                        "headers": {"X-Key": "${input:api-key}", "X-Me": "${env:USER}"},},
                  "b": {"command": "b", "args": ["${workspaceFolder}${/}x", "${userHome}"]}}}"""
    found = planned(home / "app/.vscode/mcp.json", vscode)
    headers = {"X-Key": "${keyring:a.api-key}", "X-Me": "${USER}"}
    assert found["a"].mount == Mount(url="https://example.com/sse", headers=headers)
    assert "deskgate token set a.api-key" in found["a"].notes[0]
    args = (str(home / "app/x"), str(home))
    assert found["b"].mount == Mount(command="b", args=args, cwd=str(home / "app"))

    codex = f"""[mcp_servers.a]\nurl = "{URL}"\nbearer_token_env_var = "T"
        env_http_headers = {{X-Me = "ME"}}
        [mcp_servers.b]\ncommand = "b"\nenv_vars = ["HOME"]\nenv = {{N = 1}}
        [mcp_servers.c]\ncommand = "c"\nenabled = false"""
    found = planned(home / ".codex/config.toml", codex)
    assert found["a"].mount.headers == {"X-Me": "${ME}", "Authorization": "Bearer ${T}"}
    assert found["b"].mount == Mount(command="b", env={"HOME": "${HOME}", "N": "1"})
    assert "switched off" in found["c"].skipped

    gemini = {
        "mcpServers": {
            "a": {"httpUrl": "https://example.com/a", "excludeTools": ["x"]},
            "b": {"url": "https://example.com/b", "headers": {"Authorization": "Bearer $T"}},
            "c": {"command": "c"},
        },
        "mcp": {"excluded": ["c"]},
    }
    found = planned(home / ".gemini/settings.json", gemini)
    assert (found["a"].mount.type, found["b"].mount.type) == ("http", "sse")
    assert "tools" in found["a"].notes[0] and found["c"].skipped
    assert found["b"].mount.headers == {"Authorization": "Bearer ${T}"}

    zed = {"a": {"command": {"path": "a", "args": ["1"]}}, "b": {"settings": {}}}
    found = planned(home / "zed.json", {"context_servers": zed})
    assert found["a"].mount == Mount(command="a", args=("1",)) and found["b"].skipped

    others = {"a": {"serverUrl": URL}, "b": {"command": "npx -y 'a b'"}}
    found = planned(home / "plugin.json", {"mcpServers": others})
    assert found["a"].mount == Mount(url=URL) and found["b"].mount.args == ("-y", "a b")
    assert planned(home / "bare.json", {"a": {"url": URL}})["a"].mount == Mount(url=URL)
    assert mount_import.sources() == [home / ".codex/config.toml", home / ".gemini/settings.json"]


def test_the_scopes_of_claude_code_and_clashing_names(home):
    claude = {
        "mcpServers": {"db": {"command": "db"}, "web": {"url": URL}, "a/b:c": {"command": "x"}},
        "projects": {
            str(home / "shop"): {
                "mcpServers": {"db": {"command": "db"}, "w": {"url": URL}, "off": {"url": URL}},
                "disabledMcpServers": ["off"],
            },
            str(home / "empty"): {"history": []},
        },
    }
    found = planned(home / ".claude.json", claude, Config(mounts={"web": Mount(command="other")}))
    added = [name for name, each in found.items() if each.mount]
    assert added == ["db", "web@2", "a-b-c", "db@shop"]
    assert (found["db"].mount.cwd, found["db@shop"].mount.cwd) == (None, str(home / "shop"))
    assert 'same server as "web@2"' in found["w"].skipped and "off" in found["off"].skipped


@pytest.mark.parametrize(
    ("key", "value", "written"),
    [
        ("PGPASSWORD", WEAK, "@"),
        ("clientSecret", f" {WEAK}\n", " @\n"),
        ("ANYTHING", SECRET, "@"),
        ("DATABASE_URL", f"postgres://me:{WEAK}@db/shop", "@"),
        ("CONNECTION", f"Server=db;Password={WEAK} and more;", "@"),
        ("OPENAPI_MCP_HEADERS", json.dumps({"Authorization": f"Bearer {WEAK}"}), "@"),
        ("AUTH", f"Bearer {WEAK}", "Bearer @"),
        ("LOGIN", f"redis://:{WEAK}@${{HOST}}", "@${HOST}"),
        ("API_KEY", f"${{API_KEY:-{WEAK}}}", "@"),
    ],
)
def test_a_secret_in_env_moves(one, key, value, written):
    entry = one(command="x", env={key: value})
    assert KEYRING.sub("@", entry.mount.env[key]) == written
    restored = KEYRING.sub(lambda found: entry.secrets[found[1]], entry.mount.env[key])
    assert restored == (WEAK if ":-" in value else value)


def test_ordinary_settings_need_no_keyring(one):
    env = {
        "AWS_REGION": "us-east-1", "MAX_TOKENS": "4096", "USE_AUTH": "basic", "TOKEN": "${TOKEN}",
        "GOOGLE_APPLICATION_CREDENTIALS": "/home/me/a1b2c3d4e5f6a7b8.json", "AUTH": "true",
        "MODEL": "text-embedding-3-small", "API": "https://auth:8443/v1", "L": "${L:-info}",
    }  # fmt: skip
    args = [
        "run", "-e", "GITHUB_TOKEN", "ghcr.io/me/vault-token:latest", "--no-auth", "stdio",
        "--key-file", "a.pem", "--tenant-id", "3f2b8c1e-7a4d-4e9b-b6c5-1d2e3f4a5b6c",
        "git+https://example.com/x@3f2b8c1e7a4d4e9bb6c51d2e3f4a5b6c", "--token", "${TOKEN}",
        "@modelcontextprotocol/server-filesystem@2026.8.31", "C:\\Users\\me\\a1b2c3d4e5f6a7b8",
        "postgresql://me@localhost:5432/shop", "/home/me/deskgate",
    ]  # fmt: skip
    entry = one(command="docker", args=args, env=env)
    assert (entry.mount, entry.secrets) == (Mount(command="docker", args=tuple(args), env=env), {})


@pytest.mark.parametrize(
    ("url", "written"),
    [
        (f"{URL}?profile=me&api_key={WEAK}&x=1", f"{URL}?profile=me&api_key=@&x=1"),
        (f"https://example.com/s/{SECRET}/mcp", "https://example.com/s/@/mcp"),
        (f"https://me:{WEAK}@example.com/mcp", "https://me:@@example.com/mcp"),
        (f"https://{WEAK}@example.com/mcp", "https://@@example.com/mcp"),
    ],
)
def test_a_secret_in_a_url_moves(one, url, written):
    assert KEYRING.sub("@", one(url=url).mount.url) == written


@pytest.mark.parametrize(
    "args",
    [
        ["--api-key", WEAK], [f"--token={WEAK}"], ["-e", f"DB_PASSWORD={WEAK}"], [SECRET],
        [f"postgres://me:{WEAK}@db/shop"], ["--config", json.dumps({"apiKey": WEAK})],
        ["-c", f"server --password {WEAK}"], ["--headers", "X-Api-Key", WEAK],
        ["--header", f"Authorization: Basic {WEAK}"], [f"https://example.com/{SECRET}/sse"],
        ["--token", f"${{T:-{WEAK}}}"],
    ],
)  # fmt: skip
def test_a_secret_in_args_is_never_copied(one, args):
    assert "in its env instead" in one(command="x", args=args).skipped


@settings(max_examples=60)
@given(st.text(st.characters(categories=["L", "N", "P", "S"], exclude_characters="$"), max_size=30))
def test_whatever_a_password_is_it_comes_back_the_same(more):
    password = f"{WEAK}{more}"
    entry = mount_import.new_entry("s", Mount(command="x", env={"PW": password}), Config(), [])
    assert (entry.mount.env, entry.secrets) == ({"PW": "${keyring:s.pw}"}, {"s.pw": password})


def test_a_name_in_any_script_can_have_a_secret_header():
    mount = Mount(url=URL, headers={"X-Key": WEAK})
    assert mount_import.new_entry("搜索", mount, Config(), []).secrets == {"mount.x-key": WEAK}


def test_mcp_remote_is_unwrapped(one):
    args = ["-y", "mcp-remote@latest", URL, "--header", "Authorization:${AUTH}"]
    entry = one(command="npx", args=args, env={"AUTH": f"Bearer {WEAK}"})
    headers = {"Authorization": "Bearer ${keyring:s.authorization}"}
    assert entry.mount == Mount(url=URL, headers=headers)
    kept = one(command="npx", args=[*args, "--debug"], env={"AUTH": f"Bearer {WEAK}"})
    assert "from its own env" in kept.skipped


@pytest.mark.parametrize(
    "fields",
    [
        {"command": "C:\\Program Files\\Deskgate\\Deskgate-MCP.exe"},
        {"command": "uvx", "args": ["--from", "deskgate", "deskgate-mcp"]},
        {"command": "python", "args": ["-m", "deskgate.hub.relay"]},
        {"command": "sh", "args": ["-c", "exec ~/bin/deskgate-mcp 2>/dev/null"]},
        {"url": "http://localhost:47372/mcp"},
    ],
)
def test_deskgate_itself_is_skipped(one, fields):
    assert "itself" in one(Config(hub=Hub(listen="127.0.0.1:47372")), **fields).skipped


@posix_only("it makes a link")
def test_deskgate_behind_a_link_is_skipped(one, home):
    os.symlink(os.path.join(os.path.dirname(sys.executable), "deskgate-mcp"), home / "gate")
    assert "itself" in one(command=str(home / "gate")).skipped


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"url": URL, "headers": {"X": "${keyring:github}"}}, "your keyring"),
        ({"command": "x", "args": ["${workspaceFolder}"]}, "which project"),
        ({"command": "x", "args": ["${input:key}"]}, "only the host"),
        ({"command": "x", "args": "a b"}, "should be a list"),
        ({"command": "x", "env": {"A": [WEAK]}}, "other than text"),
        ({"command": "x", "env": {"PRIVATE_KEY": f"{WEAK}\n{WEAK}"}}, "line break"),
        ({"command": "x", "envFile": ".env"}, "envFile"),
        ({"command": "x", "disabled": True}, "switched off"),
        ({"command": "x", "args": ["a" * 70_000]}, "64 KB"),
        ({"url": "http://example.com/mcp"}, "not encrypted"),
        ({"url": "wss://example.com", "type": "ws"}, "WebSocket"),
    ],
)
def test_what_cannot_be_mounted_is_skipped_with_the_reason(one, fields, reason):
    assert reason in one(**fields).skipped


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(home, encoding):
    (home / "a.json").write_bytes('{"mcpServers":\r\n{"搜索": {"command": "é"}}}'.encode(encoding))
    (entry,) = mount_import.plan(home / "a.json", Config(), []).entries
    assert (entry.name, entry.mount) == ("搜索", Mount(command="é"))


@pytest.mark.parametrize("text", [f'{{"a": {WEAK}}}', "[]", '{"servers": [1]}', "[" * 100_000])
def test_a_file_that_is_no_use_is_named(home, text):
    with pytest.raises(DeskgateError, match=r"a\.json") as caught:
        mount_import.plan(write(home / "a.json", text), Config(), [])
    assert WEAK not in str(caught.value)


def accounts(home):
    work, private = ({"command": "gh", "env": {"TOKEN": each}} for each in (SECRET, WEAK))
    servers = {"gh": work, "private": private, "plain": {"url": URL}}
    return write(home / "project/.mcp.json", {"mcpServers": servers})


async def test_applying_twice_and_failing_half_way(home, locations, monkeypatch):
    file, editor, tokens = accounts(home), ConfigEditor(locations), Tokens(locations)
    with Desktop(home, display=False) as session:
        session.start_keyring()
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", session.env["DBUS_SESSION_BUS_ADDRESS"])
        entries = mount_import.plan(file, Config(), []).entries
        editor.add_mounts({"plain": Mount(command="meanwhile")})
        with pytest.raises(DeskgateError, match="exists"):
            await mount_import.apply(entries, partial(in_worker, editor.add_mounts), tokens)
        assert await tokens.names() == []
        await tokens.set("gh.token", "mine")
        with pytest.raises(DeskgateError, match="meanwhile"):
            await mount_import.apply(entries, partial(in_worker, editor.add_mounts), tokens)

        plan = mount_import.plan(file, load.load(locations.config_file), await tokens.names())
        await mount_import.apply(plan.entries, partial(in_worker, editor.add_mounts), tokens)
        config = load.load(locations.config_file)
        for name, secret in (("gh", SECRET), ("private", WEAK)):
            assert (await resolved(name, config.mounts[name], tokens)).env == {"TOKEN": secret}
            assert secret not in locations.config_file.read_text()
        assert await tokens.get("gh.token") == "mine"
        again = mount_import.plan(file, config, await tokens.names())
        assert all("already mounted" in each.skipped for each in again.entries)


async def test_without_a_keyring_nothing_is_written(home, locations):
    before = locations.config_file.read_bytes()
    entries = mount_import.plan(accounts(home), Config(), []).entries
    with pytest.raises(TokenError):
        await mount_import.apply(
            entries, partial(in_worker, ConfigEditor(locations).add_mounts), Tokens(locations)
        )
    assert locations.config_file.read_bytes() == before
