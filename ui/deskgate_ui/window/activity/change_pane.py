"""What one change did, from the undo data."""

from PySide6.QtCore import Signal

from deskgate.history.record import CallRecord
from deskgate_capabilities.files.changes import ChangeView, Standing
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.text_view import TextView, as_lines, fixed_font
from deskgate_ui.widgets.words import from_home, tr
from deskgate_ui.window.activity import requests


class ChangePane(TextView):
    loaded = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(tr("What changed"), font=fixed_font())
        self.standing: Standing | None = None  # None until it is known
        self._query = Latest(bridge, self.set_text)

    def load(self, record: CallRecord | None) -> None:
        self.standing = None
        self.set_text("")
        self.refresh(record)

    def refresh(self, record: CallRecord | None) -> None:
        self._query.cancel()
        if record and record.change:
            self._query.run(requests.change_view(record), self._take)

    def _take(self, view: ChangeView) -> None:
        self.standing = view.standing
        if view.diff:
            self.set_text(view.diff, multiline=True, diff=True)
        else:
            self.set_text(as_lines([_gap(view), "", *map(from_home, view.paths)]), multiline=True)
        self.loaded.emit()


def _gap(view: ChangeView) -> str:
    if view.standing == "expired":
        return tr("The undo data of this change is no longer kept.")
    return {
        None: tr("No text changed."),
        "no_content": tr("There is no text to compare. The change concerns:"),
        "too_large": tr("This change is too large to compare."),
        "binary": tr("This file is not text."),
        "overwritten": tr("The file has changed since, and what this call wrote was not kept."),
    }[view.gap]


def standing_text(standing: Standing) -> str:
    return {
        "in_force": "",
        "undone": tr("Undone"),
        "too_large": tr("Too large to undo"),
        "expired": tr("Too old to undo"),
    }[standing]
