import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from deskgate.system import keyrings
from deskgate_capabilities.mounts import login
from deskgate_ui.widgets.pages import MOST_ROWS
from tests.support.oauth_server import OAuthServer, visit
from tests.support.plugins import SOURCE, install
from tests.support.plugins import site_fixture as site_fixture

SERVER = [sys.executable, str(Path(__file__).with_name("small_server.py"))]
SMALL = f"[mounts.small]\ncommand = '{SERVER[0]}'\nargs = ['{SERVER[1]}']\n"


class Keyring(dict):
    def get_password(self, _service, name):
        return self.get(name)

    def set_password(self, _service, name, secret):
        self[name] = secret

    def delete_password(self, _service, name):
        del self[name]


@pytest.fixture
def keyring(monkeypatch):
    stored = Keyring()
    monkeypatch.setattr(keyrings, "system_keyring", lambda: stored)
    return stored


@pytest.fixture
def page(gui):
    return gui.page("mounts").page


def card_in(gui, page, name, state):
    gui.until(lambda: name in page.cards and page.cards[name].state.text() == state)
    return page.cards[name]


def fill(pairs, values):
    for at, (name, value) in enumerate(values.items()):
        pairs.by_key[at].name.setText(name)
        pairs.by_key[at].value.setText(value)


def test_a_mount_is_edited_in_place(gui, page, keyring):
    keyring["word"] = "sesame"
    gui.configure(
        "[mounts.small]\ncommand = 'no-such-server' # mine\ncall = 'allow'\n"
        "[mounts.small.env]\nWORD = '${keyring:word}'\nCOLOUR = 'red'\n"
    )
    gui.until(lambda: "small" in page.cards and page.cards["small"].problem.isVisible())
    page.cards["small"].edit.trigger()
    form = page.form
    assert form.variables.written() == ({"WORD": "${keyring:word}", "COLOUR": "red"}, [])
    form.command.setText(shlex.join(SERVER))
    fill(form.variables, {"WORD": "${keyring:word}", "API_KEY": "hunter2"})
    gui.click(form.confirm)
    card_in(gui, page, "small", "Connected, 1 tool")
    mount = gui.service.config.mounts["small"]
    assert mount.env == {"WORD": "${keyring:word}", "API_KEY": "${keyring:small.api-key}"}
    assert (mount.call, keyring) == ("allow", {"word": "sesame", "small.api-key": "hunter2"})
    assert "# mine" in gui.locations.config_file.read_text()


def test_a_command_is_added_with_its_secrets_then_set_and_removed(gui, page, keyring):
    gui.click(page.add)
    form = page.form
    form.name.setText("small")
    form.command.setText(shlex.join(SERVER))
    fill(form.variables, {"API_KEY": "hunter2", "WORD": "sesame", "COLOUR": "red"})
    assert [each.secret.isChecked() for each in form.variables.by_key.values()] == [1, 0, 0, 0]
    form.variables.by_key[1].secret.click()
    gui.click(form.confirm)
    card = card_in(gui, page, "small", "Connected, 1 tool")
    assert keyring == {"small.api-key": "hunter2", "small.word": "sesame"}
    written = gui.locations.config_file.read_text()
    assert "red" in written and "hunter2" not in written and "sesame" not in written
    assert form.variables.written() == ({}, [])
    assert gui.window.notice.isHidden()  # it was no edit from outside

    gui.pick_level(card.level, "Allow")
    gui.click(card.direct)
    gui.until(lambda: card.direct.isChecked() and card.level.currentText() == "Allow")
    assert gui.service.config.mounts["small"].direct

    card.secrets.trigger()
    page.secrets.fields["small.word"].setText("open")
    gui.click(page.secrets.confirm)
    gui.until(page.secrets.isHidden)
    assert keyring == {"small.api-key": "hunter2", "small.word": "open"}

    gui.configure(
        gui.locations.config_file.read_text()
        + "[mounts.other]\ncommand = 'x'\ncall = 'deny'\nenv = {A = '${keyring:small.word}'}\n"
    )
    card.remove.trigger()
    gui.choose("with its secrets")
    gui.until(lambda: list(page.cards) == ["other"] and list(keyring) == ["small.word"])


@pytest.mark.parametrize(
    ("name", "command", "values", "failure"),
    [
        ("", "x", {}, "a name"),
        ("a", "", {}, "the command"),
        ("a", "x 'y", {}, "not closed"),
        ("a/b", "x", {}, "without /"),
        ("a", "x --token hunter2", {}, "looks like a secret"),
        ("a", "x", {"API_KEY": "hunter2"}, "keyring"),
        ("a", "x", {"A": "1", "A ": "2"}, "twice"),
    ],
)
def test_a_mount_that_is_refused_stays_in_the_form(gui, page, name, command, values, failure):
    form = page.form
    form.begin()
    form.name.setText(name)
    form.command.setText(command)
    fill(form.variables, values)
    gui.click(form.confirm)
    gui.until(lambda: failure in form.failure.view.shown_text())
    assert form.isVisible() and form.confirm.isEnabled() and form.command.text() == command
    assert not gui.service.config.mounts


def test_a_failure_is_explained_with_the_log_and_retried(gui, page, home):
    gui.configure(f"{SMALL}env = {{NEEDS = '{home / 'needed'}'}}")
    card = card_in(gui, page, "small", "Problem")
    assert card.problem.shown_text()
    card.log.trigger()
    gui.until(lambda: "a file is missing" in page.log.output.toPlainText())
    (home / "needed").touch()
    card.remedy.click()
    card_in(gui, page, "small", "Connected, 1 tool")
    gui.until(lambda: "<i>started</i>" in page.log.output.toPlainText())
    assert card.remedy.isHidden() and card.problem.isHidden()
    page.log.reject()
    gui.window.hide()
    gui.settle()
    assert not any(timer.isActive() for timer in gui.window.findChildren(QTimer))


def test_a_remote_server_is_signed_in_to_after_a_cancelled_try(gui, page, keyring, monkeypatch):
    opened = []
    monkeypatch.setattr(login, "find_opener", lambda: opened.append)
    with OAuthServer() as server:
        page.form.begin()
        page.form.name.setText("far")
        page.form.is_remote.click()
        page.form.url.setText(server.url)
        gui.click(page.form.confirm)
        card = card_in(gui, page, "far", "Needs you to sign in")
        assert not opened and "on the Mounts page" in gui.window.problems.view.shown_text()
        for tries in (1, 2):
            gui.click(card.remedy)
            gui.until(lambda tries=tries: len(opened) == tries)
            assert card.state.text() == "Waiting for the browser…"
            if tries == 1:
                gui.click(card.remedy)
                assert card.state.text() == "Needs you to sign in"
        visit(opened[1])
        card_in(gui, page, "far", "Connected, 1 tool")
        card.sign_out.trigger()
        card_in(gui, page, "far", "Needs you to sign in")
        assert not server.refresh
        card.remove.trigger()
        gui.choose("Remove")
        gui.until(lambda: not page.cards)


def test_an_import_is_previewed_and_adds_only_what_is_ticked(gui, page, home, keyring):
    servers = {
        "deskgate": {"command": "deskgate-mcp"},
        "small": {"command": SERVER[0], "args": SERVER[1:], "env": {"API_KEY": "hunter2"}},
        "<b>&unwanted": {"command": "other", "env": {"TOKEN": "sesame"}},
    }
    (home / ".claude.json").write_text(json.dumps({"mcpServers": servers}))
    gui.click(page.start_import)
    form = page.importing
    gui.until(lambda: form.confirm.text() == "Import (2)")
    small, unwanted, itself = form.cards.values()
    assert "API_KEY=${keyring:small.api-key}" in small.what.shown_text()
    assert small.notes.shown_text() == "Moves to the keyring: small.api-key"
    assert "Deskgate itself" in itself.notes.shown_text() and not itself.wanted.isVisible()
    assert not keyring and not gui.service.config.mounts
    unwanted.wanted.click()
    gui.click(form.confirm)
    card_in(gui, page, "small", "Connected, 1 tool")
    assert list(page.cards) == ["small"] and keyring == {"small.api-key": "hunter2"}
    assert not form.cards


def test_a_long_file_imports_only_what_is_shown(gui, page, home):
    servers = {f"s{number}": {"command": f"c{number}"} for number in range(MOST_ROWS + 5)}
    (home / ".claude.json").write_text(json.dumps({"mcpServers": servers}))
    page.importing.begin()
    gui.until(lambda: page.importing.confirm.text() == f"Import ({MOST_ROWS})")
    assert "Import again" in page.importing.summary.text()


def test_a_picked_file_that_is_broken_imports_nothing(gui, page, home):
    (home / ".mcp.json").write_text("{")
    form = page.importing
    form.begin()
    gui.settle()
    gui.click(form.other)
    picker = form.findChild(QFileDialog)
    picker.selectFile(str(home / ".mcp.json"))
    picker.accept()
    gui.until(lambda: "not valid JSON" in form.failure.view.shown_text())
    assert not form.confirm.isEnabled()


def test_a_tool_is_tried_allowed_for_good_and_put_in_words(gui, page):
    gui.configure(SMALL)
    card_in(gui, page, "small", "Connected, 1 tool")
    assert "Mount small: Connected, 1 tool" in [each.text() for each in gui.app.tray.menu.actions()]
    catalog = gui.page("catalog")
    catalog.filter.setText("Loud")
    gui.until(lambda: "<h1>Loud\\u202e</h1>" in catalog.description.shown_text())
    next(iter(catalog.forms.by_key.values())).fields["times"].setText("2")
    gui.click(catalog.try_it)
    gui.until(gui.prompt.isVisible)
    request = gui.prompt.request
    assert request.sentence.shown_text() == "Command line wants to call <b>shout of small"
    assert request.effects.shown_text() == "Goes to the mounted MCP server small"
    gui.prompt.reach.durations["always"].click()
    gui.allow()
    gui.until(lambda: "HIHI" in catalog.result.shown_text())
    rules = gui.page("permissions").rules.by_key
    (rule,) = gui.until(lambda: list(rules.values()))
    assert rule.what.shown_text().startswith("Call “<b>shout” of the mount small, until its desc")
    gui.app.tray.menu.aboutToShow.emit()
    gui.until(lambda: "Called <b>shout of small" in gui.app.tray.menu.recent.actions()[0].text())


def test_plugins_are_enabled_after_a_warning_and_say_why_they_fail(site, gui):
    install(site, "dice", SOURCE)
    install(site, "broken", "raise ValueError('<b>no</b>')")
    cards = gui.page("mounts").page.plugins.cards
    gui.until(lambda: cards)
    assert "deskgate_dice" not in sys.modules
    for name, state in (("dice", "Enabled"), ("broken", "Problem")):
        gui.click(cards[name].switch)
        assert "runs inside Deskgate" in gui.question().text()
        gui.choose("Enable it")
        gui.until(lambda name=name, state=state: cards[name].state.text() == state)
    assert "<b>no</b>" in cards["broken"].detail.shown_text()
    gui.click(cards["broken"].switch)
    gui.until(lambda: cards["broken"].state.text() == "Off")
    assert gui.service.config.plugins.enabled == ("dice",)


def test_the_pages_are_built_when_first_opened_and_need_no_sdk(gui):
    assert gui.window.mounts.page is None and gui.window.hub.page is None
    script = (
        "import sys, deskgate_ui.window.main_window\n"
        "assert 'deskgate_ui.window.mounts' not in sys.modules\n"
        "import deskgate_ui.window.mounts.page, deskgate_ui.window.hub.page\n"
        "assert not {'mcp', 'starlette', 'uvicorn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("config", ['[mounts.off]\ncommand = "x"\ncall = "deny"'])
def test_someone_with_only_mounts_is_no_stranger(gui):
    assert gui.window.first_run is None
