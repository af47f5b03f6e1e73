"""The controls that choose which calls are shown."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from deskgate.history.filters import Filter
from deskgate.history.reader import MOST_CALLERS
from deskgate_ui.widgets.basics import Choice, row
from deskgate_ui.widgets.words import one_line, tr
from deskgate_ui.window.activity.call_words import who
from deskgate_ui.window.activity.deeds import words_in

_LONGEST_SEARCH = 200


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._callers: set[str] = set()
        self.text = QLineEdit(placeholderText=tr("Search all calls"), clearButtonEnabled=True)
        self.text.setMaxLength(_LONGEST_SEARCH)
        self.text.setAccessibleName(tr("Search all calls"))
        self.text.textChanged.connect(lambda _: self.changed.emit())
        self.caller = self._choice(tr("Caller"), {None: tr("Any caller")})
        self.caller.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.caller.setMinimumContentsLength(9)
        kinds = {
            None: tr("Any kind"),
            "read": tr("File reads"),
            "change": tr("File changes"),
            "processes": tr("Commands"),
            "clipboard": tr("Clipboard"),
            "desktop": tr("Desktop"),
            "mounts": tr("Mounts"),
            "hub": tr("Hub clients"),
            "other": tr("Other"),
        }
        self.kind = self._choice(tr("Kind"), kinds)
        endings = {
            None: tr("Any outcome"),
            "done": tr("Done"),
            "open": tr("In progress"),
            "refused": tr("Refused"),
            "failed": tr("Failed"),
        }
        self.ending = self._choice(tr("Outcome"), endings)
        self.setLayout(row(self.text, self.caller, self.kind, self.ending, grow=0))

    def wanted(self) -> Filter:
        return Filter(
            words_in(self.text.text()),
            self.caller.currentData(),
            self.kind.currentData(),
            self.ending.currentData(),
        )

    def clear(self) -> None:
        with QSignalBlocker(self):
            self.text.clear()
            for choice in (self.caller, self.kind, self.ending):
                choice.setCurrentIndex(0)
        self.changed.emit()

    def focus_search(self) -> None:
        self.text.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.text.selectAll()

    def add_callers(self, callers: Iterable[str]) -> None:
        for caller in sorted(set(callers) - self._callers)[: MOST_CALLERS - len(self._callers)]:
            self._callers.add(caller)
            self.caller.addItem(one_line(who(caller), 60), caller)
            self.caller.view().setMinimumWidth(self.caller.view().sizeHintForColumn(0) + 24)

    def _choice(self, name: str, options: dict[str | None, str]) -> Choice:
        choice = Choice()
        choice.setAccessibleName(name)
        for value, text in options.items():
            choice.addItem(text, value)
        choice.currentIndexChanged.connect(lambda _: self.changed.emit())
        return choice
