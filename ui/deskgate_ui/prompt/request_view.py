"""What is being asked: the sentence, the warnings, the effects and the evidence."""

import shlex
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from deskgate.gate.approvals import Question
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Preview
from deskgate_ui.prompt.picture import Picture
from deskgate_ui.prompt.risks import Risks
from deskgate_ui.widgets.basics import Label, StateMark, column, row, scaled_font
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.service_words import translated, translated_caption
from deskgate_ui.widgets.text_view import TextView, as_lines, fixed_font
from deskgate_ui.widgets.words import caller_name, caller_origin, from_home, tr

_MOST_EVIDENCE_LINES = 24
_TALLEST_PICTURE = 400


class RequestView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.sentence = TextView(tr("Request"), lines=3, font=scaled_font(1.3))
        self.origin = Label(tone="quiet")
        self.warnings = Banner("warning", lines=5)
        self.risks = Risks()
        self.effects = TextView(tr("What it touches"), lines=5, font=fixed_font())
        self.picture = Picture()
        self.caption = TextView(tr("Caption"), lines=4)
        self.evidence = TextView(tr("Evidence"), font=fixed_font())
        self._mark = StateMark("waiting", 40)
        words = column(self.sentence, self.origin, self.risks, spacing=2)
        top = row(self._mark, words, spacing=14, grow=1)
        top.setAlignment(self._mark, Qt.AlignmentFlag.AlignTop)
        layout = column(top, self.warnings, self.effects, spacing=12)
        layout.addWidget(self.picture, 1000)
        layout.addWidget(self.caption)
        layout.addWidget(self.evidence, 100)
        layout.addStretch(1)
        self.setLayout(layout)

    def show_question(self, question: Question) -> None:
        who = caller_name(question.caller)
        what = translated(question.summary, question.effects)
        sentence = tr("{who} wants to {what}").format(who=who, what=what)
        self.sentence.set_text(sentence, bold_characters=len(who))
        self.origin.setText(caller_origin(question.caller))
        self.risks.show_question(question)
        self._mark.set_state("trouble" if self.risks.is_grave else "waiting")
        self.warnings.set_tone("bad" if self.risks.is_grave else "warning")
        warnings = [translated(warning) for warning in question.warnings]
        self.warnings.say(as_lines(warnings), multiline=True)
        effects = _effect_lines(question.effects)
        self.effects.set_text(as_lines(effects), multiline=True)
        self.effects.setVisible(bool(effects))
        self._show_preview(question.preview or Preview("text", ""))

    def wished_height(self, width: int) -> int:
        """The layout alone would give the evidence the least room, whatever its length."""
        height = self.heightForWidth(width)
        if not self.evidence.isHidden():
            wished = self.evidence.height_of_text(width, _MOST_EVIDENCE_LINES)
            height += wished - self.evidence.editor.minimumSizeHint().height()
        if not (size := self.picture.full_size).isEmpty():
            fitted = min(size.height(), size.height() * width // size.width(), _TALLEST_PICTURE)
            height += max(0, fitted - self.picture.minimumHeight())
        return height

    def _show_preview(self, preview: Preview) -> None:
        self.picture.set_image(preview.image)
        caption, text = (preview.text, "") if preview.image else ("", preview.text)
        self.caption.set_text(translated_caption(caption), multiline=True)
        self.caption.setVisible(bool(caption))
        self.evidence.set_text(text, multiline=True, diff=preview.kind == "diff")
        self.evidence.setVisible(bool(text))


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
    providers = {
        "mounts.call": tr("Goes to the mounted MCP server {name}"),
        "hub.call": tr("Goes to the hub's client {name}"),
        "plugins.call": tr("Runs inside Deskgate, in the plugin {name}"),
    }
    lines += [
        providers[each.action].format(name=each.provider) for each in effects if each.provider
    ]
    actions = {effect.action for effect in effects}
    return lines + [text for action, text in reaches.items() if action in actions]
