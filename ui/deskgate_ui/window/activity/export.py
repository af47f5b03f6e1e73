"""Saves the calls that pass a filter as JSON Lines."""

import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from deskgate.history.filters import Filter
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import button
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import from_home, tr
from deskgate_ui.window.activity import requests


class Export(Banner):
    """Out of sight until there is an export to report on."""

    def __init__(self, bridge: Bridge) -> None:
        self.dismiss = button("", self._dismiss)
        super().__init__("info", self.dismiss)
        self._request = Latest(bridge, lambda why: self._report("bad", why))

    def choose_file(self, wanted: Filter) -> None:
        name = Path.home() / f"deskgate-calls-{time.strftime('%Y-%m-%d')}.jsonl"
        dialog = QFileDialog(self.window(), tr("Export calls"), str(name), "JSON Lines (*.jsonl)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("jsonl")
        dialog.fileSelected.connect(lambda path: self._write(wanted, path))
        dialog.open()

    def _write(self, wanted: Filter, path: str) -> None:
        def done(count: int) -> None:
            text = tr("Calls exported to {path}: {count:,}")
            self._report("good", text.format(path=from_home(path), count=count))

        self._request.run(requests.history(lambda it: it.export(wanted, Path(path))), done)
        self._report("info", tr("Exporting to {path}…").format(path=from_home(path)))

    def _report(self, tone: Tone, text: str) -> None:
        self.dismiss.setText(tr("Cancel") if self._request.is_pending else tr("Dismiss"))
        self.set_tone(tone)
        self.say(text)

    def _dismiss(self) -> None:
        self._request.cancel()
        self.say("")
