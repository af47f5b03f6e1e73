"""What is being asked: the sentence, the warnings, the effects and the evidence."""

import shlex
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskgate.gate.approvals import Question
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Preview
from deskgate_ui.prompt.picture import Picture
from deskgate_ui.widgets.basics import Label, StateMark, column, row, scaled_font
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.text_view import PART_CHARACTERS, TextView, as_lines, fixed_font
from deskgate_ui.widgets.words import caller_name, caller_origin, from_home, tr

_MOST_EVIDENCE_LINES = 20
_EXTRA_PICTURE_HEIGHT = 180


class RequestView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = TextView(tr("Request"), lines=3, font=scaled_font(1.3))
        self.origin = Label(tone="quiet")
        self.warnings = Banner("warning", lines=5)
        self.warnings.view.editor.setFont(scaled_font(1, bold=True))
        self.effects = TextView(tr("What it touches"), lines=5, font=fixed_font())
        self.picture = Picture()
        self.evidence = TextView(tr("Evidence"), font=fixed_font())
        mark = StateMark("waiting", 40)
        top = row(mark, column(self.sentence, self.origin, spacing=2), spacing=14, grow=1)
        top.setAlignment(mark, Qt.AlignmentFlag.AlignTop)
        layout = column(top, self.warnings, self.effects, spacing=12)
        layout.addWidget(self.picture, 1000)
        layout.addWidget(self.evidence, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        self._extra_height = 0

    def show_question(self, question: Question) -> None:
        who = caller_name(question.caller)
        sentence = tr("{who} wants to {what}").format(who=who, what=question.summary)
        self.sentence.set_text(sentence, bold_characters=len(who))
        self.origin.setText(caller_origin(question.caller))
        self.warnings.say(as_lines(question.warnings), multiline=True)
        effects = _effect_lines(question.effects)
        self.effects.set_text(as_lines(effects), multiline=True)
        self.effects.setVisible(bool(effects))
        self._show_preview(question.preview or Preview("text", ""))

    def wished_height(self, width: int) -> int:
        """The layout alone would give the evidence the least room, whatever its length."""
        return self.heightForWidth(width) + self._extra_height

    def _show_preview(self, preview: Preview) -> None:
        self.picture.set_image(preview.image)
        self.evidence.set_text(preview.text, multiline=True, diff=preview.kind == "diff")
        self.evidence.setVisible(bool(preview.text))
        start = preview.text[:PART_CHARACTERS].splitlines()[:_MOST_EVIDENCE_LINES]
        lines = sum(1 + len(line) // 70 for line in start) + 1
        lines = min(lines, _MOST_EVIDENCE_LINES)
        text_height = lines * self.evidence.editor.fontMetrics().lineSpacing() + 12
        self._extra_height = max(0, text_height - self.evidence.editor.sizeHint().height())
        self._extra_height += _EXTRA_PICTURE_HEIGHT if preview.image else 0


def _effect_lines(effects: Sequence[Effect]) -> list[str]:
    reaches = {
        "processes.network": tr("With access to the network"),
        "processes.unconfined": tr("Outside the sandbox"),
    }
    verbs = {"files.read": tr("reads"), "files.write": tr("changes")}
    doing: dict[str, list[str]] = {}  # by target, so that each is spelled out once
    for effect in effects:
        if effect.command:
            doing[shlex.join(effect.command)] = [tr("runs")]
        if effect.path:
            place = from_home(effect.path)
            place = tr("{path} and what it holds").format(path=place) if effect.tree else place
            verb = verbs.get(effect.action, tr("in") if effect.command else tr("uses"))
            doing.setdefault(place, []).append(verb)
    lines = [
        f"{tr(' and ').join(dict.fromkeys(how)).capitalize()} {target}"
        for target, how in doing.items()
    ]
    actions = {effect.action for effect in effects}
    return lines + [text for action, text in reaches.items() if action in actions]
