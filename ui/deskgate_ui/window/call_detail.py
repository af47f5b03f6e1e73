"""One call in full, with Undo if it made a change."""

import json
import time
from typing import Any

from PySide6.QtWidgets import QWidget

from deskgate.catalog import Invocation
from deskgate.history.record import CallRecord
from deskgate.text import byte_size
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.basics import button, column, row, scaled_font
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.text_view import TextView, as_lines, fixed_font
from deskgate_ui.widgets.tones import Tone
from deskgate_ui.widgets.words import tr
from deskgate_ui.window import call_words


class CallDetail(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._change: str | None = None
        self._undoing: dict[str, tuple[Tone, str]] = {}  # how each of the person's undos went
        self.title = TextView(tr("Call"), lines=2, font=scaled_font(1.1, bold=True))
        self.undo = button(tr("&Undo"), self._undo)
        self.undo_outcome = Banner("info")
        self.facts = TextView(tr("Details of the call"), font=fixed_font())
        layout = column(row(self.title, self.undo, grow=0), self.undo_outcome, self.facts, grow=2)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def show_record(self, record: CallRecord | None) -> None:
        self.setVisible(record is not None)
        self._change = record.change if record else None
        if record:
            self.title.set_text(call_words.what(record))
            self.facts.set_text(_facts(record), multiline=True)
        self._show_undo()

    def _undo(self) -> None:
        if change := self._change:
            undo = Invocation("POST", "/files/undo", body={"change": change}, caller="cli")
            self._note_undo(change, "info", tr("Undoing… Answer the prompt if one appears."))
            self._bridge.run(
                lambda service: service.catalog.invoke(undo),
                done=lambda _: self._note_undo(change, "good", tr("Undone.")),
                failed=lambda why: self._note_undo(
                    change, "bad", tr("Not undone. {why}").format(why=why)
                ),
            )

    def _note_undo(self, change: str, tone: Tone, text: str) -> None:
        self._undoing[change] = tone, text
        self._show_undo()

    def _show_undo(self) -> None:
        tone, text = self._undoing.get(self._change or "", ("bad", ""))
        self.undo.setVisible(self._change is not None)
        self.undo.setEnabled(tone == "bad")
        self.undo_outcome.set_tone(tone)
        self.undo_outcome.say(text)


def _facts(record: CallRecord) -> str:
    decided = call_words.decision(record)
    if record.decided_by:
        decided = tr("{decision} by {what}").format(decision=decided, what=record.decided_by)
    started = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.started))
    outcome = ", ".join(filter(None, (call_words.outcome(record), call_words.duration(record))))
    facts = [
        (tr("Call"), f"{record.method} {record.path}".strip()),
        *((f"  {name}", _argument(value)) for name, value in record.arguments.items()),
        (tr("From"), f"{record.caller}, {started}"),
        (tr("Decision"), decided),
        (tr("Outcome"), outcome),
        (tr("Message"), record.message),
    ]
    return as_lines([f"{name:<11} {value}" for name, value in facts if value])


def _argument(value: Any) -> str:
    if isinstance(value, dict) and list(value) == ["bytes"] and isinstance(value["bytes"], int):
        return tr("({size}, not kept)").format(size=byte_size(value["bytes"]))
    return json.dumps(value, ensure_ascii=False, default=str)
