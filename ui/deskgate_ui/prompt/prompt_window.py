"""Puts the oldest open request before the person, and makes sure that a yes is meant."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QCursor,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QKeySequence,
    QPaintEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QLayout, QLineEdit, QPushButton, QWidget

from deskgate.gate.approvals import Answer, Prompt
from deskgate.service import Service
from deskgate_ui.bridge import Bridge
from deskgate_ui.prompt.reach import Reach
from deskgate_ui.prompt.request_view import RequestView
from deskgate_ui.toolkit import PROMPT_NAME
from deskgate_ui.widgets.basics import STRETCH, Label, button, column, row, scrolling
from deskgate_ui.widgets.notices import Banner
from deskgate_ui.widgets.words import tr

INERT_MS = 700
_TITLE_START = "Deskgate: allow"  # window rules and scripts know the prompt by it, in any language
_WIDTH_IN_CHARACTERS = 88
_MARGIN = 18
_ROOM_FOR_TITLE_BAR = 48


class PromptWindow(QWidget):
    """Not a QDialog, which would pick a default button for Enter."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__(None, Qt.WindowType.Window | Qt.WindowType.WindowStaysOnTopHint)
        self._bridge = bridge
        self._prompt: Prompt | None = None
        self._put_off_through = 0  # the newest request when the person closed the window
        self._awaiting_paint = False
        self.setObjectName(PROMPT_NAME)
        title = tr("Deskgate: allow this request?")
        self.setWindowTitle(title if title.startswith(_TITLE_START) else f"{_TITLE_START} {title}")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._inert = QTimer(self, singleShot=True, interval=INERT_MS)
        self._inert.setTimerType(Qt.TimerType.PreciseTimer)
        self._inert.timeout.connect(lambda: self.allow.setEnabled(True))
        self._clock = QTimer(self, interval=1000)
        self._clock.timeout.connect(self._show_progress)
        self._build()
        self._add_shortcut("Alt+A", lambda: self._allow(Answer(True)))
        self._add_shortcut("Alt+L", lambda: self._allow(self.reach.answer()))
        self._add_shortcut("Esc", self._deny)
        bridge.prompts_changed.connect(self._refresh)
        bridge.status_changed.connect(self._refresh)

    def review(self) -> None:
        """The person asked for the prompt, so this once it takes the keyboard."""
        self._put_off_through = 0
        self._refresh()
        if self.isVisible():
            self.showNormal()
            self.raise_()
            self.activateWindow()

    def _build(self) -> None:
        self.request = RequestView()
        self.request.picture.loaded.connect(self._make_inert)
        self.away = Banner("info")
        self.failure = Banner("bad")
        self.reach = Reach()
        self.reach.changed.connect(self._name_allow_button)
        self.reach.changed.connect(lambda: self._fit() if self._prompt else None)
        self.note = QLineEdit(maxLength=1000)
        self.note.setPlaceholderText(tr("If you deny, tell the agent why (optional)"))
        self.note.setAccessibleName(tr("Note to send with a denial"))
        self.progress = Label(tone="quiet")
        self.deny_all = button(tr("Deny all"), self._deny_all)
        self.deny = button(tr("Deny"), self._deny)
        self.deny.setToolTip("Esc")
        self.allow = _DeliberateButton()
        self.allow.clicked.connect(lambda: self._allow(self.reach.answer()))
        for each in (self.deny_all, self.deny, self.allow):
            each.setMinimumSize(100, each.sizeHint().height() + 6)
        # Only the request scrolls, so nothing in it can push the buttons off the screen.
        self._scroller = scrolling(column(self.request))
        buttons = row(self.progress, STRETCH, self.deny_all, self.deny, self.allow)
        self._controls = column(self.away, self.failure, self.reach, self.note, buttons, spacing=12)
        layout = column(self._scroller, self._controls, spacing=12, grow=0)
        layout.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
        self.setLayout(layout)

    def _add_shortcut(self, keys: str, action: Callable[[], None]) -> None:
        shortcut = QShortcut(QKeySequence(keys), self)
        shortcut.setAutoRepeat(False)  # a key held down must not answer the next request too
        shortcut.activated.connect(action)

    def _refresh(self) -> None:
        prompts = self._bridge.prompts
        if not prompts or self._bridge.status.paused or prompts[-1].id <= self._put_off_through:
            self.hide()
            self._prompt = None
            return
        # Should showing it fail, there must be nothing for Allow to mean.
        earlier, prompt, self._prompt = self._prompt, prompts[0], None
        away = tr("The agent has stopped waiting. If you allow this, it runs when it comes back.")
        self.away.say("" if prompt.caller_waiting else away)
        self.deny_all.setVisible(len(prompts) > 1)
        if earlier is None or earlier.id != prompt.id:
            self._begin(prompt)
        elif earlier.caller_waiting != prompt.caller_waiting:
            self._fit()
        self._prompt = prompt
        self._show_progress()

    def _begin(self, prompt: Prompt) -> None:
        self._make_inert()
        self.request.show_question(prompt.question)
        self.reach.offer(prompt.question)
        self.failure.say("")
        self.note.clear()
        self._scroller.verticalScrollBar().setValue(0)
        self.setFocus()  # on nothing that stray typing could press or fill in
        self._fit()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()

    def _fit(self) -> None:
        """Size the window to the request. Once on screen it keeps its buttons where they are."""
        screen = None if self.isVisible() else QGuiApplication.screenAt(QCursor.pos())
        room = (screen or self.screen()).availableGeometry().adjusted(0, _ROOM_FOR_TITLE_BAR, 0, -8)
        usual_width = _WIDTH_IN_CHARACTERS * self.fontMetrics().horizontalAdvance("x")
        width = min(self.width() if self.isVisible() else usual_width, room.width())
        inner = width - 2 * _MARGIN
        self._forget_sizes()
        controls = max(self._controls.heightForWidth(inner), self._controls.sizeHint().height())
        # With room for a scroll bar, or one that appears for a moment could make itself needed.
        narrowed = inner - self._scroller.verticalScrollBar().sizeHint().width()
        height = self.request.wished_height(narrowed) + controls + 2 * _MARGIN + 16
        height = min(height, room.height())
        if self.isVisible():
            left, top = self.geometry().left(), self.geometry().bottom() + 1 - height
        else:
            left, top = room.center().x() - width // 2, room.top() + (room.height() - height) // 3
        top = max(room.top(), min(top, room.bottom() - height))
        self.setGeometry(left, top, width, height)

    def _forget_sizes(self) -> None:
        """Qt would go on using those of the last request until the window is next drawn."""
        for widget in self.findChildren(QWidget):
            widget.updateGeometry()
        for layout in self.findChildren(QLayout):
            layout.invalidate()

    def _make_inert(self) -> None:
        """The wait starts when the request is drawn, so that a stall cannot use it up."""
        if self.allow.hasFocus():
            self.setFocus()
        self.allow.setEnabled(False)
        self._inert.stop()
        self._awaiting_paint = True
        self.update()

    def _name_allow_button(self) -> None:
        text, keys = {
            "once": (tr("&Allow once"), "Alt+A"),
            "15 minutes": (tr("A&llow for 15 minutes"), "Alt+L"),
            "until quit": (tr("A&llow until I quit"), "Alt+L"),
            "always": (tr("A&llow always"), "Alt+L"),
        }[self.reach.duration]
        self.allow.setText(text)
        self.allow.setShortcut(QKeySequence())  # keep the underline, but not Qt's repeating key
        self.allow.setToolTip(keys)
        self.allow.setAccessibleDescription(tr("Press {keys}").format(keys=keys))

    def _show_progress(self) -> None:
        if self._prompt:
            seconds = max(0, math.ceil(self._prompt.expires_at - time.time()))
            text = tr("Expires in {time}").format(time=f"{seconds // 60}:{seconds % 60:02}")
            if (count := len(self._bridge.prompts)) > 1:
                text = tr("1 of {count}").format(count=count) + "  ·  " + text
            self.progress.setText(text)
            self.progress.set_tone("bad" if seconds <= 30 else "quiet")

    def _allow(self, answer: Answer) -> None:
        if self._prompt and self.allow.isEnabled():
            self._make_inert()
            self._send([self._prompt.id], answer)

    def _deny(self) -> None:
        if self._prompt:
            self._send([self._prompt.id], Answer(False, self.note.text().strip()))

    def _deny_all(self) -> None:
        numbers = [prompt.id for prompt in self._bridge.prompts]
        self._send(numbers, Answer(False, self.note.text().strip()))

    def _send(self, prompt_ids: list[int], answer: Answer) -> None:
        async def send(service: Service) -> None:
            for prompt_id in prompt_ids:
                await service.answer(prompt_id, answer)

        def show_failure(why: str) -> None:
            if self._prompt and self._prompt.id in prompt_ids:
                self.failure.say(tr("Your answer was not taken. {why}").format(why=why))
                self._fit()

        self._bridge.run(send, failed=show_failure)

    def paintEvent(self, _: QPaintEvent) -> None:
        if self._awaiting_paint and not self.request.picture.is_loading:
            self._awaiting_paint = False
            self._inert.start()

    def showEvent(self, _: QShowEvent) -> None:
        self._make_inert()
        self._clock.start()

    def hideEvent(self, _: QHideEvent) -> None:
        self._clock.stop()

    def closeEvent(self, _: QCloseEvent) -> None:
        """Closing answers nothing. The next new request, or Review, brings the prompt back."""
        self._put_off_through = max((prompt.id for prompt in self._bridge.prompts), default=0)
        self._prompt = None


class _DeliberateButton(QPushButton):
    """Space and Enter are what a person is typing elsewhere when a prompt appears."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        event.ignore()
