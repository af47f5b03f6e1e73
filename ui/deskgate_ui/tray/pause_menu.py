"""The ways to pause, for the tray and the window alike."""

import math

from PySide6.QtWidgets import QMenu, QWidget

from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.words import tr


class PauseMenu(QMenu):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(tr("&Pause"), parent)
        self._bridge = bridge
        self._add(tr("For 15 &minutes"), 15 * 60)
        self._add(tr("For an &hour"), 60 * 60)
        self._add(tr("&Until I resume"), math.inf)

    def _add(self, text: str, seconds: float) -> None:
        self.addAction(text).triggered.connect(
            lambda: self._bridge.run(lambda service: service.set_paused(True, seconds))
        )
