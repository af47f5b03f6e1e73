"""How far an approval reaches: for how long, over what, and for whom."""

from typing import get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from deskgate.gate.approvals import Answer, Duration, Question
from deskgate.gate.scopes import Scope
from deskgate_ui.widgets.basics import STRETCH, Choice, Label, column, row
from deskgate_ui.widgets.service_words import translated_scope
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import caller_name, one_line, tooltip, tr

_DURATIONS: tuple[Duration, ...] = get_args(Duration)
_LONGEST_IN_LIST = 110
_ROOM_FOR_ARROW = 32


class Reach(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._scopes: tuple[Scope, ...] = ()
        texts = (tr("&Once"), tr("For 15 &minutes"), tr("&Until I quit"), tr("Al&ways"))
        self.durations = dict(zip(_DURATIONS, map(QRadioButton, texts), strict=True))
        self._group = QButtonGroup(self)
        for number, choice in enumerate(self.durations.values()):
            self._group.addButton(choice, number)
        self._group.idToggled.connect(self._note_choice)
        self.scope = _narrow_choice(tr("What to allow"), 20)
        self.scope.currentIndexChanged.connect(self._note_choice)
        self.spelled_out = TextView(tr("What to allow, in full"), lines=4)
        self.callers = _narrow_choice(tr("Whom to allow"), 18)
        when = row(Label(tr("Allow:")), *self.durations.values(), STRETCH, spacing=14)
        # On top, since the prompt grows upwards and the choices must stay under the pointer.
        self.setLayout(column(self.spelled_out, when, row(self.scope, self.callers, grow=0)))

    def offer(self, question: Question) -> None:
        """Each request starts from the narrowest choice."""
        self.durations["once"].setChecked(True)
        self.scope.clear()
        self._scopes = tuple(
            scope._replace(label=translated_scope(scope)) for scope in question.scopes
        )
        for number, scope in enumerate(self._scopes):
            self.scope.addItem(one_line(scope.label, _LONGEST_IN_LIST))
            self.scope.setItemData(number, tooltip(scope.label), Qt.ItemDataRole.ToolTipRole)
        choices = self.scope.view()  # wider than the box, since scopes differ only in mid-sentence
        choices.setMinimumWidth(choices.sizeHintForColumn(0) + _ROOM_FOR_ARROW)
        self.callers.clear()
        who = one_line(caller_name(question.caller), 24)
        self.callers.addItems([tr("only {who}").format(who=who), tr("any caller")])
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

    def _note_choice(self) -> None:
        at = self.scope.currentIndex()
        scope = self._scopes[at] if at >= 0 else Scope("", ())
        self.durations["always"].setEnabled(scope.lasting)
        if self.duration == "always" and not scope.lasting:
            self.durations["until quit"].setChecked(True)
        label = scope.label
        self.spelled_out.set_text(tr("You would allow {what}.").format(what=label))
        width = self.scope.fontMetrics().horizontalAdvance(self.scope.currentText())
        is_cut = len(label) > _LONGEST_IN_LIST or width > self.scope.width() - _ROOM_FOR_ARROW
        self.spelled_out.setVisible(is_cut and self.duration != "once")
        for choice in (self.scope, self.callers):
            choice.setEnabled(self.duration != "once")
        self.changed.emit()


def _narrow_choice(name: str, characters: int) -> Choice:
    choice = Choice()
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    choice.setMinimumContentsLength(characters)
    return choice
