"""Notifications for what the person may not be looking at. They need no tray."""

import asyncio
from contextlib import suppress

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from deskgate.errors import CallError
from deskgate_capabilities.desktop.notifiers import find_notifier
from deskgate_capabilities.toolkit import Toolkit
from deskgate_ui.bridge import Bridge
from deskgate_ui.widgets.service_words import translated
from deskgate_ui.widgets.words import caller_name, headline, one_line, tr

UNSEEN_MS = 10_000
_PATIENCE_SECONDS = 5
_LONGEST_TEXT = 400


class Alerts(QObject):
    def __init__(self, bridge: Bridge, toolkit: Toolkit, prompt: QWidget) -> None:
        super().__init__(bridge)
        self._bridge = bridge
        self._toolkit = toolkit
        self._prompt = prompt
        self._config_error: str | None = None
        self._unseen = QTimer(self, singleShot=True, interval=UNSEEN_MS)
        self._unseen.timeout.connect(self._tell_of_prompt)
        prompt.installEventFilter(self)
        bridge.status_changed.connect(self._note_status)
        self._note_status()

    def send(self, title: str, text: str) -> None:
        text = one_line(text, _LONGEST_TEXT)
        self._bridge.run(lambda _: _notify(self._toolkit, title, text))

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        # The prompt never takes the keyboard, so having it means that the person has seen it.
        if event.type() == QEvent.Type.Show and not event.spontaneous():
            self._unseen.start()
        elif event.type() == QEvent.Type.WindowActivate or (
            event.type() == QEvent.Type.Hide and not event.spontaneous()
        ):
            self._unseen.stop()
        return False

    def _tell_of_prompt(self) -> None:
        if self._bridge.prompts and not self._prompt.isActiveWindow():
            question = self._bridge.prompts[0].question
            who, what = caller_name(question.caller), translated(question.summary, question.effects)
            text = tr("{who} wants to {what}").format(who=who, what=what)
            self.send(headline(self._bridge.status), text)

    def _note_status(self) -> None:
        earlier, self._config_error = self._config_error, self._bridge.status.config_error
        if self._config_error and self._config_error != earlier:
            self.send(tr("Deskgate cannot load its settings"), self._config_error)


async def _notify(toolkit: Toolkit, title: str, text: str) -> None:
    if callable(notify := find_notifier(toolkit)):
        with suppress(CallError, TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await notify(title, text)
    await toolkit.show_message(title, text)  # with no notification service, a tray's own balloon
    return None
