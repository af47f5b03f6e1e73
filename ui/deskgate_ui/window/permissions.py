"""The Permissions page: each capability's level, and every rule and temporary grant."""

import math
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLayout, QLineEdit

from deskgate.config.model import LEVELLED, Action, Rule
from deskgate.service import Service
from deskgate.status import Permission, Permissions
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Badge, Card, Label, button, column, row, scrolling
from deskgate_ui.widgets.notices import ask
from deskgate_ui.widgets.pages import (
    FEWEST_TO_FILTER,
    MOST_ROWS,
    LevelChoice,
    Page,
    Rows,
    advice,
    section,
)
from deskgate_ui.widgets.text_view import TextView
from deskgate_ui.widgets.words import level_name, one_line, time_ago, tr
from deskgate_ui.window.rule_words import action_name, what_it_covers, whom_it_covers

_COLUMNS = (("processes.",), ("desktop.",), ("clipboard.", "hub.", "plugins."))


class PermissionsPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self.levels = {action: self._level_choice(action) for action in LEVELLED}
        self.grants: Rows[Rule, PermissionCard] = Rows(lambda _: PermissionCard(self._revoke), 6)
        self.rules: Rows[Rule, PermissionCard] = Rows(lambda _: PermissionCard(self._revoke), 6)
        self.filter = QLineEdit(placeholderText=tr("Filter rules"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Filter rules"))
        self.filter.textChanged.connect(self.refresh)
        self._no_grants = advice(
            tr("None. “For 15 minutes” or “Until I quit” in a prompt makes one.")
        )
        self.rules_note = advice("")
        about = advice(
            tr(
                "Each folder and mount has its own levels. "
                "A rule or a grant turns Ask into Allow. Deny always wins."
            )
        )
        sections = (
            section(tr("What agents may do"), self._level_cards(), about),
            section(tr("Temporary grants"), self._no_grants, self.grants),
            section(tr("Rules"), self.rules, self.rules_note, beside=self.filter),
        )
        self.setLayout(column(scrolling(column(*sections, STRETCH, spacing=20), 14)))
        self.filter.hide()

    def refresh(self) -> None:
        async def read(service: Service) -> Permissions:
            return service.permissions()

        self._bridge.run(read, done=self._show)

    def _revoke(self, permission: Permission) -> None:
        self._bridge.run(lambda service: service.revoke(permission), done=lambda _: self.refresh())

    def _level_choice(self, action: Action) -> LevelChoice:
        return LevelChoice(
            action_name(action),
            lambda level: self._bridge.edit_config(lambda editor: editor.set_level(action, level)),
        )

    def _level_cards(self) -> QLayout:
        cards, left = row(), dict(self.levels)
        for starts in _COLUMNS:
            actions = [action for action in left if action.startswith(starts)]
            lines = [
                row(Label(action_name(each), wrap=True), left.pop(each), grow=0) for each in actions
            ]
            card = Card()
            card.fill(column(*lines, STRETCH, spacing=6))
            cards.addWidget(card, 1)
        return cards

    def _show(self, permissions: Permissions) -> None:
        for action, level in permissions.levels.items():
            self.levels[action].show_level(level)
        self._show_cards(self.grants, list(permissions.grants))
        self._no_grants.setVisible(not permissions.grants)
        wanted = self.filter.text().casefold()
        self.filter.setVisible(bool(wanted) or len(permissions.rules) >= FEWEST_TO_FILTER)
        rules = [each for each in permissions.rules if not wanted or wanted in _words(each.rule)]
        self._show_cards(self.rules, rules[:MOST_ROWS])
        note = ""
        if len(rules) > MOST_ROWS:
            note = tr("{count} more. Filter to find them.").format(count=len(rules) - MOST_ROWS)
        elif not rules:
            note = tr("No rule matches.") if wanted else tr("None. “Always” in a prompt makes one.")
        self.rules_note.setText(note)
        self.rules_note.setVisible(bool(note))
        if permissions.grants or permissions.rules:
            self.look_again_soon()  # calls send no news of using a rule, which would cost them

    def _show_cards(self, rows: Rows[Rule, "PermissionCard"], shown: list[Permission]) -> None:
        rows.show_keys(each.rule for each in shown)
        for each in shown:
            rows.by_key[each.rule].show_permission(each)


class PermissionCard(Card):
    """It stands for one rule all its life, so a click cannot land on another."""

    def __init__(self, revoke: Callable[[Permission], None]) -> None:
        super().__init__()
        self._revoke = revoke
        self._permission: Permission | None = None
        self.what = TextView(tr("Rule"), lines=4)
        self.detail = Label(tone="quiet", wrap=True)
        self.revoke = button(tr("Revoke"), self._confirm_or_revoke)
        self._row = row(column(self.what, self.detail, spacing=0), self.revoke, spacing=12, grow=0)
        self.fill(self._row)

    def show_permission(self, permission: Permission) -> None:
        rule = permission.rule
        if self._permission is None:
            badge = Badge(level_name(rule.decision), "bad" if rule.decision == "deny" else "good")
            badge.setMinimumWidth(60)
            self._row.insertLayout(0, column(STRETCH, badge, STRETCH, spacing=0))
            self.what.set_text(what_it_covers(rule))
            name = tr("Revoke: {rule}").format(rule=one_line(what_it_covers(rule), 200))
            self.revoke.setAccessibleName(name)
        self._permission = permission
        facts = [one_line(whom_it_covers(rule), 80), _last_use(permission), _end(permission)]
        self.detail.setText("  ·  ".join(filter(None, facts)))

    def _confirm_or_revoke(self) -> None:
        if (permission := self._permission) is None:
            return
        revoke = partial(self._revoke, permission)
        if permission.rule.decision == "deny":
            detail = one_line(what_it_covers(permission.rule), 300)
            ask(self.window(), tr("Stop denying this?"), detail, {tr("&Stop denying"): revoke})
        else:
            revoke()


def _words(rule: Rule) -> str:
    return f"{level_name(rule.decision)} {what_it_covers(rule)} {whom_it_covers(rule)}".casefold()


def _last_use(permission: Permission) -> str:
    if permission.last_used is None:
        return tr("not used yet")
    return tr("last used {when}").format(when=time_ago(permission.last_used))


def _end(permission: Permission) -> str:
    if permission.until is None:
        return ""
    if permission.until == math.inf:
        return tr("until you quit")
    minutes = max(1, math.ceil((permission.until - time.time()) / 60))
    return tr("{count} min left").format(count=minutes)
