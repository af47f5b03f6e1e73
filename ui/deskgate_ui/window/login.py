"""The switch that starts Deskgate at login."""

from PySide6.QtGui import QShowEvent

from deskgate.workers import in_worker
from deskgate_installers import autostart
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import Tick


class LoginSwitch(Tick):
    """Shows what the system has, which is read again after each change."""

    def __init__(self, bridge: Bridge, text: str) -> None:
        super().__init__(text)
        self._bridge = bridge
        self.clicked.connect(self._switch)

    def showEvent(self, _: QShowEvent) -> None:
        self._read()

    def _switch(self, on: bool) -> None:
        def tell(why: str) -> None:
            self._bridge.failed.emit(why)
            self._read()

        change = autostart.turn_on if on else autostart.turn_off
        self._bridge.run(lambda _: in_worker(change), done=lambda _: self._read(), failed=tell)

    def _read(self) -> None:
        self._bridge.run(
            lambda _: in_worker(autostart.is_on),
            done=self.setChecked,
            failed=lambda _: self.setChecked(False),
        )
