"""Ways to tell the person something. None of them blocks, so prompts go on working."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QPushButton, QWidget

from deskgate_ui.widgets.basics import (
    STRETCH,
    Card,
    Label,
    StateMark,
    column,
    heading,
    row,
)
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import tr


class Banner(Card):
    """Hidden while it has nothing to say."""

    def __init__(self, tone: Tone, *buttons: QPushButton, lines: int = 3) -> None:
        super().__init__(tone)
        self.view = TextView(tr("Notice"), lines)
        self._mark = StateMark("trouble", 18)
        text = column(STRETCH, self.view, STRETCH, spacing=0)
        self.fill(row(self._mark, text, *buttons, spacing=10, grow=1))
        self.set_tone(tone)
        self.hide()

    def set_tone(self, tone: Tone) -> None:
        self.tone = tone
        self._mark.set_state("trouble" if tone == "bad" else "caution")
        self._mark.setVisible(tone in ("bad", "warning"))
        self.update()

    def say(self, text: str, *, multiline: bool = False) -> None:
        self.view.set_text(text, multiline=multiline)
        self.setVisible(bool(text))


class EmptyState(QWidget):
    def __init__(self, title: str, advice: str, action: QPushButton) -> None:
        super().__init__()
        self.title = heading(title, 1.2)
        self.advice = Label(advice, "quiet", wrap=True)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        mark = row(STRETCH, StateMark("ready", 48), STRETCH)
        act = row(STRETCH, action, STRETCH)
        layout = column(STRETCH, mark, self.title, self.advice, act, STRETCH, spacing=12)
        layout.setContentsMargins(80, 0, 80, 0)
        self.setLayout(layout)


def ask(
    parent: QWidget, question: str, detail: str, choices: Mapping[str, Callable[[], object]]
) -> None:
    """Offer `choices` and Cancel, which is what Enter and Esc choose."""
    box = QMessageBox(QMessageBox.Icon.Warning, tr("Deskgate: are you sure?"), "", parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}")
    for text, chosen in choices.items():
        choice = box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
        choice.clicked.connect(lambda _=False, chosen=chosen: chosen())
    box.setDefaultButton(box.addButton(tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.open()
