"""The Catalog page: what agents are offered, and a form to try any of it."""

import json
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QListWidget

from deskgate.catalog.descriptor import Descriptor
from deskgate.errors import DeskgateError
from deskgate.service import Service
from deskgate.text import visible
from deskgate.workers import in_worker
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row, scaled_font, scrolling
from deskgate_ui.widgets.pages import Page, Rows
from deskgate_ui.widgets.text_view import TextView, fixed_font
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import tr
from deskgate_ui.window.schema_form import SchemaForm
from deskgate_ui.window.trying import try_call


class CatalogPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._offered: dict[str, Descriptor] = {}  # by title: "GET /files/read"
        self._latest_try = 0
        self.filter = QLineEdit(placeholderText=tr("Filter"), clearButtonEnabled=True)
        self.filter.setAccessibleName(tr("Filter the catalog"))
        self.filter.textChanged.connect(self._list)
        self.paths = QListWidget()
        self.paths.setAccessibleName(tr("What agents are offered"))
        self.paths.setSpacing(1)
        self.paths.setUniformItemSizes(True)
        self.paths.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.paths.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.paths.currentRowChanged.connect(self._show_chosen)
        for each in (self.filter, self.paths):
            each.setFixedWidth(40 * self.fontMetrics().horizontalAdvance("x"))
        self._titles: list[str] = []
        self._chosen = ""
        self.title = TextView(tr("Call"), lines=2, font=scaled_font(1.1, bold=True))
        self.description = TextView(tr("Description"), lines=6)
        self.forms: Rows[str, SchemaForm] = Rows(
            lambda title: SchemaForm(self._offered[title].input_schema or {})
        )
        self.try_it = button(tr("Try &it"), self._try)
        self.state = Label(wrap=True)
        self.result = TextView(tr("Result"), font=fixed_font())
        form = scrolling(column(self.title, self.description, self.forms, STRETCH, spacing=10))
        right = column(form, row(self.state, self.try_it, grow=0), self.result)
        right.setStretch(0, 3)
        right.setStretch(2, 2)
        layout = row(column(self.filter, self.paths), right, spacing=16, grow=1)
        layout.setContentsMargins(0, 14, 0, 0)
        self.setLayout(layout)
        self.result.hide()

    def refresh(self) -> None:
        async def describe(service: Service) -> list[Descriptor]:
            return list(service.catalog.describe())

        self._bridge.run(describe, done=self._take)

    def choose(self, title: str) -> None:
        self.paths.setCurrentRow(self._titles.index(title))

    def _take(self, descriptors: list[Descriptor]) -> None:
        ordered = sorted(descriptors, key=lambda each: (each.type != "endpoint", each.path))
        offered = {f"{each.method or 'GET'} {each.path}": each for each in ordered}
        if offered != self._offered:
            old, new = self._offered.get(self._chosen), offered.get(self._chosen)
            if old and new and old.input_schema != new.input_schema:
                self.forms.show_keys([])  # a mount may change a tool at any time
            self._offered = offered
            self._list()

    def _list(self) -> None:
        wanted = self.filter.text().casefold()
        self._titles = [
            title
            for title, each in self._offered.items()
            if wanted in f"{title} {each.description}".casefold()
        ]
        start = next(
            (each for each in (self._chosen, "GET /files/list") if each in self._titles), ""
        )
        self.paths.blockSignals(True)
        self.paths.clear()
        self.paths.addItems([visible(self._offered[title].path) for title in self._titles])
        self.paths.setCurrentRow(self._titles.index(start) if start else 0)
        self.paths.blockSignals(False)
        self._show_chosen()

    def _show_chosen(self) -> None:
        at = self.paths.currentRow()
        earlier, self._chosen = self._chosen, self._titles[at] if at >= 0 else ""
        chosen = self._offered.get(self._chosen)
        self.title.set_text(self._chosen or tr("Nothing matches."))
        self.description.set_text((chosen and chosen.description) or "", multiline=True)
        self.forms.show_keys([self._chosen] if chosen else [])
        self.try_it.setEnabled(chosen is not None)
        if earlier != self._chosen:
            self._latest_try += 1
            self._show_outcome(tr("This makes a real call, as the command line."), "quiet")

    def _try(self) -> None:
        self._latest_try += 1
        this_try = self._latest_try
        method, _, path = self._chosen.partition(" ")

        def show(state: str, tone: Tone, text: str) -> None:
            if this_try == self._latest_try:
                self._show_outcome(state, tone, text)

        async def call(service: Service) -> str:
            return await in_worker(_readable, await try_call(service, method, path, arguments))

        try:
            arguments = self.forms.by_key[self._chosen].arguments()
        except DeskgateError as error:
            show(tr("Not sent"), "bad", str(error))
            return
        show(tr("Waiting…"), "info", "")
        self._bridge.run(
            call,
            done=lambda text: show(tr("Done"), "good", text),
            failed=lambda why: show(tr("Failed"), "bad", why),
        )

    def _show_outcome(self, state: str, tone: Tone, text: str = "") -> None:
        self.state.setText(state)
        self.state.set_tone(tone)
        self.result.set_text(text, multiline=True)
        self.result.setVisible(bool(text))


def _readable(result: Any) -> str:
    """As an MCP host gets it: the fields, and then the text with its line breaks."""
    if not isinstance(result, dict):
        return str(result)
    fields = {name: value for name, value in result.items() if name != "text"}
    return (
        f"{json.dumps(fields, indent=2, ensure_ascii=False)}\n\n{result.get('text', '')}".rstrip()
    )
