"""How far an approval reaches: for how long, over what, and for whom."""

from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from deskgate.gate.approvals import Answer, Duration, Question
from deskgate_ui.widgets.basics import STRETCH, Choice, Label, column, row
from deskgate_ui.widgets.words import caller_name, one_line, tooltip, tr

_DURATIONS: tuple[Duration, ...] = get_args(Duration)


class Reach(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        texts = (tr("&Once"), tr("For 15 &minutes"), tr("&Until I quit"), tr("Al&ways"))
        self.durations = dict(zip(_DURATIONS, map(QRadioButton, texts), strict=True))
        self._group = QButtonGroup(self)
        for number, choice in enumerate(self.durations.values()):
            self._group.addButton(choice, number)
        self._group.idToggled.connect(self._note_duration)
        self.scope = _narrow_choice(tr("What to allow"), 20)
        self.callers = _narrow_choice(tr("Whom to allow"), 18)
        when = row(Label(tr("Allow:")), *self.durations.values(), STRETCH, spacing=14)
        self.setLayout(column(when, row(self.scope, self.callers, grow=0)))

    def offer(self, question: Question) -> None:
        """Each request starts from the narrowest choice."""
        self.scope.clear()
        for number, scope in enumerate(question.scopes):
            self.scope.addItem(one_line(scope.label, 48))
            self.scope.setItemData(number, tooltip(scope.label), Qt.ItemDataRole.ToolTipRole)
        self.callers.clear()
        who = one_line(caller_name(question.caller), 24)
        self.callers.addItems([tr("only {who}").format(who=who), tr("any caller")])
        self.durations["once"].setChecked(True)
        self.setVisible(bool(question.scopes))

    @property
    def duration(self) -> Duration:
        return _DURATIONS[self._group.checkedId()]

    def answer(self) -> Answer:
        if self.duration == "once":
            return Answer(True)
        return Answer(
            True,
            duration=self.duration,
            scope=self.scope.currentIndex(),
            any_caller=self.callers.currentIndex() == 1,
        )

    def _note_duration(self) -> None:
        for choice in (self.scope, self.callers):
            choice.setEnabled(self.duration != "once")
        self.changed.emit()


def _narrow_choice(name: str, characters: int) -> Choice:
    choice = Choice()
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.setMinimumContentsLength(characters)
    return choice
