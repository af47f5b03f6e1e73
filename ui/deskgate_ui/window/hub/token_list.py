"""The hub's tokens, each with Revoke."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from deskgate.hub.access import HubToken
from deskgate_ui.widgets.basics import STRETCH, Card, Label, button, column, heading, row
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import FEWEST_TO_FILTER, MOST_ROWS, Rows, advice
from deskgate_ui.widgets.words import time_ago, tr


class TokenList(QWidget):
    def __init__(self, revoke: Callable[[str], object]) -> None:
        super().__init__()
        self._tokens: Sequence[HubToken] = ()
        self.filter = QLineEdit(placeholderText=tr("Filter tokens"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Filter tokens"))
        self.filter.textChanged.connect(lambda: self.show_tokens(self._tokens))
        self._rows: Rows[str, TokenCard] = Rows(lambda name: TokenCard(name, revoke), 6)
        self.cards = self._rows.by_key
        self.note = advice("")
        self.setLayout(column(self.filter, self._rows, self.note))
        self.filter.hide()

    def show_tokens(self, tokens: Sequence[HubToken]) -> None:
        self._tokens = tokens
        wanted = self.filter.text().casefold()
        self.filter.setVisible(bool(wanted) or len(tokens) >= FEWEST_TO_FILTER)
        found = [each for each in tokens if wanted in each.name.casefold()]
        self._rows.show_keys(each.name for each in found[:MOST_ROWS])
        for each in found[:MOST_ROWS]:
            self.cards[each.name].show_token(each)
        note = ""
        if len(found) > MOST_ROWS:
            note = tr("{count} more. Filter to find them.").format(count=len(found) - MOST_ROWS)
        elif not found:
            note = tr("Nothing matches.") if wanted else tr("None. Nobody gets in without one.")
        self.show_note(note)

    def show_note(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))


class TokenCard(Card):
    def __init__(self, name: str, revoke: Callable[[str], object]) -> None:
        super().__init__()
        self.scope = Label()
        self.created = Label(tone="quiet")
        self.revoke = button(
            tr("Revoke"),
            lambda: ask(
                self.window(),
                tr("Revoke the token {name}?").format(name=name),
                tr("Whoever holds it is cut off at once, and what you allowed it is forgotten."),
                {tr("Revoke"): lambda: revoke(name)},
            ),
        )
        self.revoke.setAccessibleName(tr("Revoke the token {name}").format(name=name))
        layout = row(heading(name), self.scope, self.created, STRETCH, self.revoke, spacing=12)
        self.fill(layout)
        layout.setContentsMargins(12, 5, 8, 5)

    def show_token(self, token: HubToken) -> None:
        self.scope.setText(tr("May offer and call") if token.may_call else tr("May only offer"))
        self.scope.set_tone("warning" if token.may_call else None)
        self.created.setText(tr("created {when}").format(when=time_ago(token.created)))
