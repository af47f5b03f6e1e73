import functools

import pytest
from PySide6.QtWidgets import QSystemTrayIcon

from deskgate_ui import runner
from deskgate_ui.tray import tray


@pytest.fixture(autouse=True)
def at_login(monkeypatch):
    monkeypatch.setattr(runner, "Runner", functools.partial(runner.Runner, at_login=True))
    monkeypatch.setattr(tray, "PANEL_START_MS", 600_000)


def test_prompts_work_and_no_window_opens_while_the_tray_may_still_come(gui):
    call = gui.write()
    gui.allow()
    assert gui.result(call)["change"]
    assert gui.app.window is None


def test_a_tray_that_comes_late_ends_the_wait(gui, monkeypatch):
    assert gui.app.tray._missing.isActive()
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: True)
    gui.app.tray._watch.stirred.emit()
    gui.until(gui.app.tray.is_present)
    assert not gui.app.tray._missing.isActive()
    assert gui.app.window is None
