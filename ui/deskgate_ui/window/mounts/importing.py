"""Shows what importing a host's file would add, and adds what the person picks."""

import shlex
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from deskgate.config.model import Mount
from deskgate.workers import in_worker
from deskgate_installers import mount_import
from deskgate_installers.mount_import import Entry, ImportPlan
from deskgate_ui.bridge import Bridge, Latest
from deskgate_ui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    Label,
    Tick,
    button,
    column,
    heading,
    row,
    scaled_font,
    scrolling,
)
from deskgate_ui.widgets.forms import FormDialog, pick_file
from deskgate_ui.widgets.pages import MOST_ROWS, Rows, advice
from deskgate_ui.widgets.text_view import TextView, as_lines, fixed_font
from deskgate_ui.widgets.words import from_home, menu_text, one_line, tr
from deskgate_ui.window.mounts import requests


class ImportDialog(FormDialog):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__(bridge, parent)
        self._entries: list[Entry] = []
        self._planning = Latest(bridge, self.show_failure)
        self.source = Choice(placeholderText=tr("No agent host's file was found"))
        self.source.setSizeAdjustPolicy(
            Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.source.currentIndexChanged.connect(self._plan)
        label = Label(tr("&File"))
        label.setBuddy(self.source)
        title = tr("Choose a file with MCP servers")
        self.other = button(tr("An&other file…"), lambda: pick_file(self, title, self.add_source))
        self._rows: Rows[int, EntryCard] = Rows(self._new_card, 6)
        self.cards = self._rows.by_key
        self.summary = advice("")
        caution = advice(
            tr(
                "The commands that you import start at once and run as you, with no sandbox. "
                "The file is not changed: remove the servers from it yourself, with their secrets."
            )
        )
        preview = scrolling(column(self.summary, self._rows, STRETCH))
        self.fill(row(label, self.source, self.other, grow=1), preview, caution, grow=1)
        self.finished.connect(self.source.clear)  # and with it the plan, which holds secrets

    def begin(self) -> None:
        def offer(files: list[Path]) -> None:
            for file in files:
                self.source.addItem(one_line(from_home(str(file)), 200), str(file))
            self.source.setCurrentIndex(0)

        self.entitle(tr("Import MCP servers"), "")
        self.resize(QSize(760, 560).boundedTo(self.screen().availableSize() * 0.9))
        self.source.setFocus()
        self.present()
        self._plan()
        self._planning.run(lambda _: in_worker(mount_import.sources), offer)

    def add_source(self, file: str) -> None:
        self.source.addItem(one_line(from_home(file), 200), file)
        self.source.setCurrentIndex(self.source.count() - 1)

    def submit(self) -> None:
        picked = self._picked()
        self.send(lambda service: requests.add_entries(service, picked))

    def show_failure(self, why: str) -> None:
        self.failure.say(why)
        self._count()

    def _plan(self) -> None:
        self._planning.cancel()
        self._rows.show_keys([])
        self._entries = []
        self.show_failure("")
        file = self.source.currentData()
        self.summary.setText("" if file else tr("Choose a file, such as a project's .mcp.json."))
        if file:
            self._planning.run(
                lambda service: requests.plan_import(service, Path(file)), self._show_plan
            )

    def _show_plan(self, plan: ImportPlan) -> None:
        self._entries = sorted(plan.entries, key=lambda entry: entry.mount is None)[:MOST_ROWS]
        self._rows.show_keys(range(len(self._entries)))
        counts = tr("Servers in this file: {count}. Can be added: {new}.")
        if len(plan.additions) > MOST_ROWS:
            counts += " " + tr("The first {shown} are shown. Import again for the rest.")
        self.summary.setText(
            counts.format(count=len(plan.entries), new=len(plan.additions), shown=MOST_ROWS)
            if plan.entries
            else tr("This file has no MCP servers.")
        )
        self._count()

    def _new_card(self, at: int) -> "EntryCard":
        card = EntryCard(self._entries[at])
        card.wanted.toggled.connect(self._count)
        return card

    def _picked(self) -> list[Entry]:
        return [self._entries[at] for at, card in self.cards.items() if card.wanted.isChecked()]

    def _count(self) -> None:
        count = len(self._picked())
        self.confirm.setText(tr("Import ({count})").format(count=count))
        self.confirm.setEnabled(count > 0)


class EntryCard(Card):
    def __init__(self, entry: Entry) -> None:
        super().__init__()
        self.wanted = Tick(menu_text(one_line(entry.name, 40)))
        self.wanted.setFont(scaled_font(1, bold=True))
        self.wanted.setAccessibleName(tr("Import {name}").format(name=one_line(entry.name, 40)))
        self.wanted.setChecked(entry.mount is not None)
        self.what = TextView(tr("What would be added"), lines=12, font=fixed_font())
        self.what.set_text(as_lines(_settings(entry.mount)) if entry.mount else "", multiline=True)
        self.notes = TextView(tr("Notes"), lines=8)
        self.notes.set_text(as_lines(_notes(entry)), multiline=True)
        skipped = heading(one_line(entry.name, 40)), Label(tr("Skipped"), "quiet")
        title = row(*([self.wanted] if entry.mount else skipped), STRETCH, spacing=12)
        shown = [view for view in (self.what, self.notes) if view.shown_text()]
        details = column(*shown, spacing=4)
        details.setContentsMargins(20 if entry.mount else 0, 0, 0, 0)
        self.fill(column(title, details, spacing=2))


def _settings(mount: Mount) -> list[str]:
    """All that decides what runs, since a project's file may be a stranger's."""
    return [
        mount.url or shlex.join([mount.command or "", *mount.args]),
        *([tr("in {path}").format(path=from_home(mount.cwd))] if mount.cwd else []),
        *(f"{name}={value}" for name, value in mount.env.items()),
        *(f"{name}: {value}" for name, value in mount.headers.items()),
    ]


def _notes(entry: Entry) -> list[str]:
    notes = [entry.skipped] if entry.skipped else list(entry.notes)
    if entry.project:
        notes.insert(0, tr("From the project {path}").format(path=from_home(entry.project)))
    if entry.secrets:
        notes.insert(0, tr("Moves to the keyring: {names}").format(names=", ".join(entry.secrets)))
    return notes
