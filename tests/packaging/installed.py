"""The .deb and the tarball in use. `make check-deb` runs these in a bare root; `make test` not."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host
from tests.support.hub_app import hub_app
from tests.support.waiting import wait_until

CONFIG = """
folders.notes = { path = "~/notes" }
folders.work = { path = "~/work", write = "allow" }
processes = { run = "allow", unconfined = "allow" }
"""
PDF = """%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R
/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length 48 >> stream
BT /F 12 Tf 72 700 Td (Words on the page) Tj ET
endstream endobj
trailer << /Root 1 0 R >>
"""


@pytest.fixture(scope="module", params=["deb", "tarball"])
def commands(request, tmp_path_factory):
    if request.param == "deb":
        return Path("/usr/bin")
    folder = tmp_path_factory.mktemp("tarball") / "my 程序"
    folder.mkdir()
    subprocess.run(["tar", "-xf", "/check/deskgate.tar.xz", "-C", folder], check=True)
    return folder / "deskgate/bin"


@pytest.fixture
def desktop(home):
    with Desktop(home) as desktop:
        desktop.start_tray()
        yield desktop


@pytest.fixture
def app(home, desktop, commands):
    (home / "notes").mkdir()
    (home / "work").mkdir()
    with App(home, desktop.env, separate=False, bin_folder=commands) as app:
        app.configure(CONFIG)
        yield app


def loaded_files(app):
    return Path(f"/proc/{app.status()['pid']}/maps").read_text()


def test_a_host_starts_the_app_from_the_entry_that_was_added(app, desktop, home, commands):
    assert app.run("host", "add", "cursor").returncode == 0
    entry = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["deskgate"]
    assert entry["command"] == str(commands / "deskgate-mcp")
    with Host([entry["command"]], app.relay_command()[1]) as host:
        write = host.begin_tool("files_write", path="notes/b.txt", text="yes")
        desktop.answer_prompt("alt+a")
        assert "change" in host.outcome(write)
    assert (home / "notes/b.txt").read_text() == "yes"


def test_the_login_entry_puts_the_app_in_the_tray(app, desktop, home):
    assert app.run("autostart", "on").returncode == 0
    desktop.start("gio", "launch", home / ".config/autostart/deskgate.desktop")
    wait_until(lambda: app.status().get("mode") == "tray", "the app")
    wait_until(desktop.docked_icon, "the icon")


def test_the_menu_entry_opens_the_window(desktop, home):
    entry = "/usr/share/applications/deskgate.desktop"
    assert desktop.run("desktop-file-validate", entry).stdout == ""
    assert Path("/usr/share/icons/hicolor/48x48/apps/deskgate.png").exists()
    with App(home, desktop.env, separate=False):
        desktop.start("gio", "launch", entry)
        wait_until(lambda: desktop.windows("^Deskgate$"), "the window")


def test_the_shell_completes_commands():
    script = "source /usr/share/bash-completion/completions/deskgate; complete -p deskgate"
    assert "deskgate" in subprocess.check_output(["bash", "-c", script], text=True)


def test_only_an_unconfined_command_reaches_beyond_its_folder(app, home):
    (home / "outside.txt").write_text("outside")
    app.start()
    command = {"shell": f"echo ran; cat {home}/outside.txt", "cwd": "work"}
    confined = app.call("POST", "/processes/run", **command)["data"]
    assert (confined["text"].split()[0], confined["exit_code"]) == ("ran", 1)
    unconfined = app.call("POST", "/processes/run", **command, unconfined=True)["data"]
    assert unconfined["text"].split() == ["ran", "outside"]


def test_a_command_inherits_nothing_from_the_bundle(app, commands):
    app.start()
    shell = "env; cat /proc/self/maps; python3 -c 'import ssl, sys; print(sys.path, ssl.__file__)'"
    done = app.call("POST", "/processes/run", shell=shell, cwd="work", unconfined=True)["data"]
    assert done["exit_code"] == 0
    bundle = (commands / "deskgate").resolve().parents[1]
    assert str(bundle) in loaded_files(app)
    assert str(bundle) not in done["text"]


def test_a_pdf_is_read_whatever_python_settings_the_person_has(app, home):
    (home / "json.py").write_text("raise SystemExit('not the real json')")
    app.env |= {"PYTHONPATH": str(home), "PYTHONHOME": str(home)}
    (home / "notes/a.pdf").write_text(PDF)
    app.start()
    assert "Words on the page" in app.call("GET", "/files/read", path="notes/a.pdf")["data"]["text"]


def test_both_translations_load(app):
    app.env["LANG"] = "zh_CN.UTF-8"
    app.start()
    assert "deskgate_zh_CN.qm" in loaded_files(app)
    assert "qtbase_zh_CN.qm" in loaded_files(app)


def test_a_keyring_token_reaches_a_server_that_the_system_trusts(app, desktop, home, commands):
    desktop.start_keyring()
    pem = "/check/server.pem"
    with hub_app(home / "hub", bin_folder=commands, tls_cert=pem, tls_key=pem) as hub:
        assert app.run("token", "set", "work", input=hub.token).returncode == 0
        app.run("server", "add", "work", hub.url, "--token", "work")
        app.start()
        [client] = wait_until(hub.clients, "the client")
        expected = {"mode": "ws", "secure": True, "authSource": "transport+message"}
        assert client["connection"] == expected


def test_a_mounted_server_starts_and_answers(app, home, commands):
    with App(home / "other", bin_folder=commands) as other:
        other.configure(f'folders.far.path = "{home}/notes"')
        other.start("--headless")
        app.configure(f"""
            [mounts.other]
            command = "{commands / "deskgate-mcp"}"
            env.DESKGATE_HOME = "{other.env["DESKGATE_HOME"]}"
            call = "allow"
        """)
        app.start()
        wait_until(lambda: app.status()["mounts"][0]["state"] == "connected", "the mount")
        answer = app.call("POST", "/mcp/other/files_folders")["data"]
        assert json.loads(answer["text"])["folders"][0]["name"] == "far"
