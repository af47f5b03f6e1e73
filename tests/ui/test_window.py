import json
import os
import socket

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLineEdit, QListWidget

from deskgate.config.model import DEFAULT_SERVER_URL
from deskgate.hub.quit_marker import was_quit
from deskgate_ui.widgets.icons import state_icon
from deskgate_ui.window.other_host import host_settings


@pytest.fixture
def vacant_url():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"ws://127.0.0.1:{reserved.getsockname()[1]}"


def drop(page, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    keys = Qt.KeyboardModifier.ShiftModifier
    event = QDropEvent(QPointF(), actions, data, Qt.MouseButton.LeftButton, keys)
    page.dropEvent(event)
    assert event.dropAction() == Qt.DropAction.CopyAction


def test_a_broken_config_has_a_banner_that_opens_the_file(gui, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url) or True)
    gui.configure('[clipboard]\nraed = "deny"\n')
    assert 'Did you mean "read"?' in gui.window.config_problem.view.shown_text()
    gui.click(gui.window.open_config)
    assert opened == [QUrl.fromLocalFile(str(gui.locations.config_file))]
    gui.configure("version = 1")
    assert not gui.window.config_problem.isVisible()


def test_without_a_tray_closing_asks_and_never_hides(gui):
    gui.write()
    assert not gui.window.close()
    assert "(1) are refused" in gui.question().text()
    gui.choose("Cancel")
    assert gui.window.isVisible()
    assert not gui.app.tray.show_message("No", "tray")
    gui.window.close()
    gui.choose("Quit")
    gui.until(lambda: gui.has_left)
    assert was_quit(str(gui.locations.run))


def test_a_notice_stays_in_the_window(gui):
    gui.runner.call(lambda: gui.service.notice_listeners.tell("A command changed a hook."))
    gui.until(gui.window.notice.isVisible)
    assert gui.window.notice.view.shown_text() == "A command changed a hook."
    gui.runner.call(lambda: gui.service.notice_listeners.tell("And another."))
    gui.until(lambda: gui.window.notice.view.shown_text().endswith("\nA command changed a hook."))
    gui.click(gui.window.dismiss)
    assert gui.window.notice.isHidden()


def test_a_notice_is_not_lost_to_one_that_follows_at_once(gui):
    tell = gui.service.notice_listeners.tell
    gui.runner.call(lambda: [tell("First."), tell("Second.")]).result()
    gui.until(lambda: gui.window.notice.view.shown_text() == "Second.\nFirst.")


def test_pausing_and_resuming_by_keyboard_leave_no_button_under_space(gui):
    gui.window.activateWindow()
    gui.until(gui.window.isActiveWindow)
    for action, paused in ((gui.window.pause, True), (gui.window.resume, False)):
        action.setFocus()
        gui.bridge.set_paused(paused)
        gui.until(action.isHidden)
        assert not isinstance(gui.window.focusWidget(), QAbstractButton)


def test_the_menu_reads_the_last_calls_when_it_opens(gui):
    menu = gui.app.tray.menu
    for number in range(7):
        (gui.projects / f"R&D {number}").touch()
        gui.result(gui.call("GET", "/files/read", path=f"projects/R&D {number}"))
    assert [action.text() for action in menu.recent.actions()] == ["No calls yet"]
    menu.aboutToShow.emit()
    gui.until(lambda: len(menu.recent.actions()) == 5)
    newest = menu.recent.actions()[0]
    assert "claude-code: " in newest.text() and "R&&D 6" in newest.text()
    gui.page("folders")
    newest.trigger()
    assert gui.window.activity.isVisible()


def test_a_timed_pause_says_when_it_ends(gui):
    gui.app.tray.menu.pause.actions()[0].trigger()
    gui.until(lambda: gui.window.headline.text().startswith("Paused until "))
    gui.click(gui.window.resume)
    gui.until(lambda: not gui.bridge.status.paused)


def test_the_menu_shows_status_as_plain_text(gui):
    gui.runner.call(lambda: gui.service.note_hosts(["mcp:R&D\tbot"]))
    gui.write()
    gui.settle()
    texts = [action.text() for action in gui.app.tray.menu.actions()]
    assert texts[:2] == ["1 request is waiting for you", r"mcp:R&&D\tbot: Connected"]
    assert gui.app.tray.menu.review.isVisible()


def test_icons_differ_without_their_colour(qapp):
    def shape(state):
        image = state_icon(state).pixmap(16).toImage()
        colors = [image.pixelColor(x, y) for x in range(16) for y in range(16)]
        return [each.alpha() > 128 and 60 < each.lightness() < 200 for each in colors]

    shapes = [shape(state) for state in ("connected", "ready", "waiting", "paused", "trouble")]
    for number, one in enumerate(shapes):
        for other in shapes[:number]:
            assert sum(a != b for a, b in zip(one, other, strict=True)) > 15


def test_folders_are_added_changed_and_removed_through_the_config(gui, home):
    page = gui.page("folders")
    (home / "Notes").mkdir()
    drop(page, home / "Notes")
    card = gui.until(lambda: page.cards.get("notes"))
    gui.pick_level(card.write, "Deny")
    gui.until(lambda: card.write.currentText() == "Deny")
    assert gui.service.config.folders["notes"].write == "deny"
    for card in list(page.cards.values()):
        gui.click(card.remove)
    gui.until(page.empty.isVisible)
    assert not gui.service.config.folders


@pytest.mark.parametrize(
    "limit",
    ['hide = ["taxes"]', '[[rules]]\ndecision = "deny"\naction = "files.write"\nfolder = "a"'],
)
def test_removing_a_folder_with_patterns_or_rules_needs_a_second_yes(gui, limit):
    gui.configure(f'[folders.a]\npath = "~/Projects"\n{limit}')
    gui.click(gui.page("folders").cards["a"].remove)
    assert "patterns and rules" in gui.question().text()
    assert gui.service.config.folders
    gui.choose("Remove")
    gui.until(lambda: not gui.service.config.folders)


def test_the_picker_adds_a_folder(gui, home):
    page = gui.page("folders")
    (home / "Notes").mkdir()
    page.pick()
    picker = page.findChild(QFileDialog)
    picker.setDirectory(str(home / "Notes"))
    picker.accept()
    gui.until(lambda: "notes" in page.cards)


def test_a_level_that_cannot_be_saved_shows_the_one_in_force(gui):
    card = gui.page("folders").cards["projects"]
    gui.configure("[folders")
    gui.pick_level(card.write, "Deny")
    gui.until(gui.window.notice.isVisible)
    assert card.write.currentText() == "Ask"


def test_a_dropped_file_is_refused_with_the_reason(gui):
    (gui.projects / "a.txt").touch()
    drop(gui.page("folders"), gui.projects / "a.txt")
    gui.until(lambda: "is not a folder" in gui.window.notice.view.shown_text())


def test_home_and_a_whole_disk_need_a_second_yes(gui, home):
    page = gui.page("folders")
    drop(page, home.anchor)
    assert "whole disk" in gui.question().text()
    gui.choose("Cancel")
    drop(page, home)
    assert "whole home folder" in gui.question().text()
    assert len(gui.service.config.folders) == 1
    gui.choose("anyway")
    gui.until(lambda: len(page.cards) == 2)


def test_a_missing_folder_is_offline_until_it_returns(gui):
    gui.projects.rmdir()
    card = gui.page("folders").cards["projects"]
    gui.until(card.offline.isVisible)
    gui.projects.mkdir()
    gui.until(card.offline.isHidden)


def test_the_levels_of_an_offline_folder_can_be_changed(gui):
    gui.projects.rmdir()
    card = gui.page("folders").cards["projects"]
    gui.until(card.offline.isVisible)
    gui.pick_level(card.read, "Ask")
    gui.until(lambda: gui.service.config.folders["projects"].read == "ask")


def test_hide_patterns_show_their_effect_before_they_are_saved(gui):
    for name in ("a.txt", "b.log", ".env"):
        (gui.projects / name).touch()
    page = gui.page("folders")
    gui.click(page.cards["projects"].hide_files)
    dialog = page.hiding

    def struck_out():
        return {names[-1] for names, item in dialog.items.items() if item.font(0).strikeOut()}

    gui.until(lambda: struck_out() == {".env"})
    dialog.patterns.setPlainText("*.log\n\n!.env")
    gui.until(lambda: struck_out() == {"b.log"})
    assert gui.service.config.folders["projects"].hide == ()
    gui.click(dialog.save)
    gui.until(dialog.isHidden)
    assert gui.service.config.folders["projects"].hide == ("*.log", "!.env")


def test_saving_patterns_keeps_one_that_was_added_meanwhile(gui):
    page = gui.page("folders")
    gui.click(page.cards["projects"].hide_files)
    gui.configure('[folders.projects]\npath = "~/Projects"\nhide = ["taxes"]')
    page.hiding.patterns.setPlainText("*.log")
    gui.click(page.hiding.save)
    gui.until(lambda: "changed meanwhile" in page.hiding.failure.view.shown_text())
    assert gui.service.config.folders["projects"].hide == ("taxes",)


def test_saving_patterns_leaves_those_that_were_not_touched_as_they_are(gui):
    toml = '[folders.a]\npath = "~/Projects"\nhide = [\n  "my\u00a0taxes",  # private\n]\n'
    gui.configure(toml)
    page = gui.page("folders")

    def save(typed):
        gui.click(page.cards["a"].hide_files)
        page.hiding.patterns.insertPlainText(typed)
        gui.click(page.hiding.save)
        gui.until(page.hiding.isHidden)

    save("")
    assert gui.locations.config_file.read_text(encoding="utf-8") == toml
    save("\n*.log")
    assert gui.service.config.folders["a"].hide == ("my\u00a0taxes", "*.log")


def test_a_hidden_window_runs_no_timer(gui):
    gui.page("folders")
    gui.until(lambda: any(timer.isActive() for timer in gui.window.findChildren(QTimer)))
    gui.window.hide()
    gui.settle()
    assert not any(timer.isActive() for timer in gui.window.findChildren(QTimer))


def test_every_control_has_a_name_and_is_reached_by_tab(gui, home, vacant_url):
    (home / ".cursor").mkdir()
    gui.configure(
        f'[folders.projects]\npath = "~/Projects"\n[servers.lab]\nurl = "{vacant_url}"\n'
        '[[rules]]\ndecision = "allow"\naction = "clipboard.read"\n'
        '[mounts.off]\ncommand = "x"\ncall = "deny"\n[plugins]\nenabled = ["gone"]'
    )
    for name in ("folders", "permissions", "agents", "mounts", "hub", "catalog"):
        page = gui.page(name)
        gui.settle()
        kinds = (QAbstractButton, QComboBox, QLineEdit, QListWidget)
        controls = [each for kind in kinds for each in page.findChildren(kind) if each.isVisible()]
        assert controls
        for control in controls:
            assert control.accessibleName() or (control.text() and control.inherits("QPushButton"))
            assert control.focusPolicy() & Qt.FocusPolicy.TabFocus


def test_copies_settings_that_a_host_can_start(gui, home, monkeypatch):
    page = gui.page("agents").other_host
    page.begin()
    gui.until(page.snippet.shown_text)
    gui.click(page.copy)
    entry = json.loads(QGuiApplication.clipboard().text())["mcpServers"]["deskgate"]
    QGuiApplication.clipboard().clear()
    assert os.path.isabs(entry["command"])
    assert os.access(entry["command"], os.X_OK)
    assert "env" not in entry
    monkeypatch.setenv("DESKGATE_HOME", str(home))
    assert json.loads(host_settings())["mcpServers"]["deskgate"]["env"] == {
        "DESKGATE_HOME": str(home)
    }


def test_a_server_is_added_and_removed(gui, vacant_url):
    page = gui.page("agents")
    form = page.add_server
    form.begin()
    assert form.url.text() == DEFAULT_SERVER_URL
    form.url.setText("nonsense")
    gui.click(form.confirm)
    gui.until(lambda: "ws://HOST:PORT" in form.failure.view.shown_text())
    form.url.setText(vacant_url)
    gui.click(form.confirm)
    card = gui.until(lambda: page.servers.by_key.get("local"))
    gui.until(lambda: card.state.text() == "Offline" and not form.isVisible())
    gui.click(card.change)
    form.url.setText(f"{vacant_url}/mdp")
    gui.click(form.confirm)
    gui.until(lambda: card.server.url.endswith("/mdp") and not form.isVisible())
    gui.click(card.remove)
    assert "token" in gui.question().text()
    gui.choose("Remove")
    gui.until(lambda: not gui.service.config.servers and not page.servers.by_key)


def test_with_no_keyring_a_server_with_a_token_is_not_added(gui, vacant_url):
    form = gui.page("agents").add_server
    form.begin()
    form.url.setText(vacant_url)
    form.token.setText("hunter2")
    gui.click(form.confirm)
    gui.until(lambda: "keyring" in form.failure.view.shown_text())
    assert not gui.service.config.servers
    assert "hunter2" not in gui.locations.config_file.read_text()


def test_a_token_goes_to_the_keyring_under_a_name_no_other_server_uses(
    gui, vacant_url, monkeypatch
):
    stored = {}

    async def set_token(name, token):
        stored[name] = token

    monkeypatch.setattr(gui.service, "set_token", set_token)
    gui.configure(f'[servers.old]\nurl = "{vacant_url}/old"\ntoken = "server-my-lab"\n')
    form = gui.page("agents").add_server
    form.begin()
    form.name.setText("my lab")
    form.url.setText(vacant_url)
    form.token.setText("hunter2")
    gui.click(form.confirm)
    gui.until(form.isHidden)
    assert stored == {"server-my-lab-2": "hunter2"}
    assert gui.service.config.servers["my lab"].token == "server-my-lab-2"
    assert "hunter2" not in gui.locations.config_file.read_text() + form.token.text()
