"""The real tray, prompt and window on a real service. Offscreen there is no tray."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from deskgate import storage
from deskgate.catalog import Invocation
from deskgate.gate.arguments import Arguments
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Capability, Endpoint, Plan
from deskgate.locations import Locations
from deskgate_ui import runner
from deskgate_ui.desktop_app import DesktopApp
from deskgate_ui.widgets import pages
from tests.support.waiting import PATIENCE

CONFIG = '[folders.projects]\npath = "~/Projects"\n'


class Which(Arguments, frozen=True):
    number: int


class Gui:
    def __init__(self, qtbot, home, monkeypatch, config=CONFIG):
        self.qtbot = qtbot
        self.projects = home / "Projects"
        self.projects.mkdir()
        self.locations = Locations.under(home / "deskgate")
        self.locations.create()
        self.locations.config_file.write_text(config)
        self.has_left = False
        self._plans = []
        staged = Endpoint("POST", "/staged", "Asks.", Which, lambda it, _: self._plans[it.number])
        builtin = runner.builtin_capabilities
        monkeypatch.setattr(
            runner, "builtin_capabilities", lambda *given: [*builtin(*given), Capability([staged])]
        )
        monkeypatch.setattr(pages, "LOOK_AGAIN_MS", 50)
        self.runner = runner.Runner(self.locations)
        self.app = DesktopApp(self.runner, leave=lambda: setattr(self, "has_left", True))
        self.app.start()
        self.bridge, self.prompt, self.window = self.app.bridge, self.app.prompt, self.app.window
        self.service = self.bridge._service

    def close(self):
        self.app.stop()
        parts = self.prompt, self.app.window, self.app.tray.menu, self.app.tray, self.bridge
        for part in filter(None, parts):
            part.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE * 1000)
        return condition()

    def result(self, future):
        self.until(future.done)
        return future.result()

    def settle(self):
        """Returns once what was sent down so far has been taken up, and its news delivered."""
        replies = []
        self.bridge.run(lambda service: service.latest_calls(1), done=replies.append)
        self.until(lambda: replies)

    def finish_edits(self):
        """Edits and reloads take turns, so a reload ends after the edits sent so far."""
        self.result(self.runner.submit(self.service.reload()))
        self.settle()

    def configure(self, toml):
        storage.save(self.locations.config_file, toml.encode())  # the watcher never sees it empty
        self.finish_edits()

    def call(self, method, path, /, *, caller="mcp:claude-code", hold=None, **arguments):
        invocation = Invocation(method, path, body=arguments, caller=caller, hold_seconds=hold)
        return self.runner.submit(self.service.catalog.invoke(invocation))

    def asking(self, method, path, /, **details):
        """Starts a call and waits for its prompt."""
        known = {prompt.id for prompt in self.bridge.prompts}
        call = self.call(method, path, **details)
        self.until(lambda: {prompt.id for prompt in self.bridge.prompts} - known)
        self.until(lambda: self.bridge.status.pending == len(self.bridge.prompts))
        return call

    def write(self, name="a.txt", **details):
        return self.asking("POST", "/files/write", path=f"projects/{name}", text="hi\n", **details)

    def stage(self, summary="do it", effects=None, preview=None, warning="", **details):
        """Asks with a plan of the test's making."""
        effects = effects or (Effect("clipboard.write"),)
        self._plans.append(Plan(summary, effects, dict, preview and (lambda: preview), warning))
        return self.asking("POST", "/staged", number=len(self._plans) - 1, **details)

    def click(self, widget):
        self.until(lambda: widget.isVisible() and widget.height())  # laid out
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def end_double_click(self, widget):
        """What a widget gets when the first click has brought it under the pointer."""
        left, point = Qt.MouseButton.LeftButton, widget.rect().center()
        keys, kind = Qt.KeyboardModifier.NoModifier, QEvent.Type.MouseButtonDblClick
        event = QMouseEvent(kind, point, widget.mapToGlobal(point), left, left, keys)
        QApplication.sendEvent(widget, event)
        self.qtbot.mouseRelease(widget, left)

    def allow(self):
        self.until(self.prompt.allow.isEnabled)
        self.click(self.prompt.allow)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.prompt.activateWindow()
        self.until(self.prompt.isActiveWindow)
        self.qtbot.keyClick(self.prompt.focusWidget(), key, modifier)

    def pick_level(self, choice, text):
        """As from the keyboard."""
        self.qtbot.keyClick(choice, Qt.Key.Key_Down)
        self.until(choice.view().isVisible)
        choice.view().setCurrentIndex(choice.model().index(choice.findText(text), 0))
        self.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)

    def page(self, name):
        page = getattr(self.window, name)
        self.window.go_to(page)
        return page

    def question(self):
        """The open "are you sure?" box."""
        boxes = self.window.findChildren
        return self.until(lambda: [box for box in boxes(QMessageBox) if box.isVisible()])[0]

    def choose(self, text):
        self.click(next(each for each in self.question().buttons() if text in each.text()))


@pytest.fixture
def config():
    return CONFIG


@pytest.fixture
def gui(qtbot, home, monkeypatch, config):
    made = Gui(qtbot, home, monkeypatch, config)
    yield made
    made.close()
