"""The app with a terminal, or nothing, in place of the window. Never imports Qt."""

import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal

import msgspec

from deskgate.gate.approvals import Answer, Prompt
from deskgate.history.record import CallRecord
from deskgate.status import Status
from deskgate.system import terminal
from deskgate.text import visible
from deskgate_ui.cli.output import call_line
from deskgate_ui.runner import Runner

INERT_SECONDS = 0.7
_LONGEST_BACKLOG = 1000
_PROVIDERS = {
    "mounts.call": "Goes to the mounted MCP server",
    "hub.call": "Goes to the hub's client",
    "plugins.call": "Runs inside Deskgate, in the plugin",
}


def run_headless(runner: Runner) -> None:
    Terminal(runner).run()


class Terminal:
    """Everything is printed from the main thread, so a stalled terminal delays no call."""

    mode: Literal["headless"] = "headless"
    toolkit = None

    def __init__(self, runner: Runner) -> None:
        self.approver = self if terminal.has_terminal() else None
        self._runner = runner
        self._screen = sys.stderr if sys.stderr.isatty() or not self.approver else sys.stdout
        self._tasks: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._prompts: tuple[Prompt, ...] = ()
        self._asked: Prompt | None = None
        self._answered = 0  # id of the last prompt answered
        self._listens_from = 0.0
        self._held_lines: list[str] = []
        self._status: Status | None = None

    def run(self) -> None:
        for number in terminal.STOP_SIGNALS:
            signal.signal(number, lambda *_: self.quit())
        signal.signal(signal.SIGINT, lambda *_: self._quit_by_person())
        self._service = self._runner.start(self)
        self._runner.call(self._listen)
        if self.approver:
            threading.Thread(target=self._read_answers, daemon=True).start()
            self._say("Deskgate is running, and will ask here. Ctrl-C quits.")
        else:
            self._say("Deskgate is running with no terminal: calls that need approval are refused.")
        # Windows delivers Ctrl-C only between waits.
        patience = 1 if sys.platform == "win32" else None
        while True:
            with suppress(queue.Empty):
                if (task := self._tasks.get(timeout=patience)) is None:
                    break
                task()
        self._runner.stop()

    def show(self, prompts: tuple[Prompt, ...]) -> None:
        self._prompts = prompts
        self._tasks.put(self._ask_next)

    def raise_window(self) -> None:
        """There is none."""

    def quit(self) -> None:
        self._tasks.put(None)

    def _quit_by_person(self) -> None:
        self._runner.note_quit_by_person()
        self.quit()

    def _listen(self) -> None:
        def on_status(status: Status) -> None:
            self._tasks.put(partial(self._report, status))

        def on_record(record: CallRecord) -> None:
            if record.finished and self._tasks.qsize() < _LONGEST_BACKLOG:
                self._tasks.put(partial(self._say, call_line(msgspec.to_builtins(record))))

        on_status(self._service.status())
        self._service.status_listeners.add(on_status)
        if self.approver:
            self._service.call_listeners.add(on_record)

    def _report(self, status: Status) -> None:
        before, self._status = self._status, status
        for problem in status.problems:
            if not before or problem not in before.problems:
                self._say(f"Problem: {visible(problem)}")
        if before and before.config_error and not status.config_error:
            self._say("config.toml is in force again.")
        for server in status.servers:
            if server.state == "connected" and not (before and server in before.servers):
                self._say(f"Connected to {server.name}.")
        was_mounted = (
            {each.name for each in before.mounts if each.state == "connected"} if before else ()
        )
        for mount in status.mounts:
            if mount.state == "connected" and mount.name not in was_mounted:
                self._say(f"Mounted {mount.name}.")
        if status.hub.state == "listening" and not (before and before.hub.state == "listening"):
            self._say(f"The hub is listening at {status.hub.url}.")
        if not status.folders and not status.config_error and (not before or before.folders):
            self._say("No folder is exposed. Add one with `deskgate folder add PATH`.")
        if before and before.paused != status.paused:
            self._ask_next()

    def _ask_next(self) -> None:
        paused = self._status and self._status.paused
        waiting = [] if paused else [each for each in self._prompts if each.id > self._answered]
        if self._asked:
            if any(prompt.id == self._asked.id for prompt in waiting):
                return
            self._asked = None
            self._say(
                "\nPaused until you resume." if paused else "\nThat request is no longer waiting."
            )
            # The person may be about to press Enter for it.
            self._listens_from = time.monotonic() + INERT_SECONDS
        held, self._held_lines = self._held_lines, []
        for line in held:
            self._say(line)
        if waiting:
            terminal.discard_typed_ahead()
            self._asked = waiting[0]
            self._listens_from = max(self._listens_from, time.monotonic())
            self._write(question_text(waiting[0], len(waiting)))

    def _read_answers(self) -> None:
        with suppress(OSError):
            while True:
                line = sys.stdin.buffer.readline()
                if not line and not sys.stdin.isatty():  # hung up; Ctrl-D alone reads as empty too
                    return
                self._tasks.put(partial(self._take_answer, line, time.monotonic()))

    def _take_answer(self, line: bytes, typed_at: float) -> None:
        if self._asked is None:
            return
        word = line.strip().lower()
        allow = word in (b"y", b"yes")
        if word not in (b"n", b"no") and not (allow and typed_at >= self._listens_from):
            self._write("Allow the request above? Type y or n, then Enter: ")
            return
        self._answered, self._asked = self._asked.id, None
        if any(prompt.id > self._answered for prompt in self._prompts):
            self._listens_from = time.monotonic() + INERT_SECONDS  # against a doubled "y"
        self._runner.submit(self._service.answer(self._answered, Answer(allow)))
        self._ask_next()

    def _say(self, line: str) -> None:
        if self._asked is None:
            self._write(line + "\n")
        elif len(self._held_lines) < _LONGEST_BACKLOG:  # must not scroll the question away
            self._held_lines.append(line)

    def _write(self, text: str) -> None:
        with suppress(OSError):
            self._screen.write(text)
            self._screen.flush()


def question_text(prompt: Prompt, count: int) -> str:
    """The evidence comes first, so that the sentence is what stands above the cursor."""
    question = prompt.question
    lines = [""]
    if question.preview:
        text = visible(question.preview.text, multiline=True)
        # The bar keeps a caller's text from passing for Deskgate's own.
        lines += [f"  | {line}" for line in text.removesuffix("\n").split("\n")]
    lines.append(visible(f"{question.caller} wants to {question.summary}"))
    paths = dict.fromkeys(effect.path for effect in question.effects if effect.path)
    lines += [f"  {visible(path)}" for path in paths]
    provided = [effect for effect in question.effects if effect.provider]
    lines += [visible(f"  {_PROVIDERS[each.action]} {each.provider}") for each in provided]
    lines += [f"  Warning: {visible(warning)}" for warning in question.warnings]
    position = f" (1 of {count})" if count > 1 else ""
    return "\n".join([*lines, f"Deskgate: allow{position}? [y/n] "])
