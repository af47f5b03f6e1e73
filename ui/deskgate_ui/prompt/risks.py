"""Badges for what makes a request more than routine."""

from PySide6.QtWidgets import QWidget

from deskgate.gate.approvals import Question
from deskgate_ui.widgets.basics import STRETCH, Badge, row
from deskgate_ui.widgets.words import tr


class Risks(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.is_grave = False
        # By an effect's action or risk.
        self.badges = {
            "processes.unconfined": Badge(tr("No sandbox"), "bad"),
            "delete": Badge(tr("Deletes"), "bad"),
            "processes.kill": Badge(tr("Ends a process"), "bad"),
            "no_undo": Badge(tr("No undo"), "bad"),
            "runs_by_itself": Badge(tr("Runs by itself"), "bad"),
            "processes.network": Badge(tr("Uses the network"), "warning"),
        }
        layout = row(*self.badges.values(), STRETCH, spacing=6)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def show_question(self, question: Question) -> None:
        found: set[str | None] = {effect.action for effect in question.effects}
        found |= {effect.risk for effect in question.effects}
        # To policy a delete is a write like any other. The first word is never the caller's.
        if question.summary.startswith("delete "):
            found.add("delete")
        shown = [badge for name, badge in self.badges.items() if name in found]
        for badge in self.badges.values():
            badge.setVisible(badge in shown)
        self.is_grave = any(badge.tone == "bad" for badge in shown)
        self.setVisible(bool(shown))
