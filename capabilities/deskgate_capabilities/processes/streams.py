"""The pipes or the terminal between Deskgate and a command."""

import os
import queue
import sys
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from deskgate import limits
from deskgate.errors import CallError
from deskgate_capabilities.processes.output import Output

_ROWS, _COLUMNS = 50, 200
_END_OF_INPUT = b"\x04"
_FLOOD_BYTES_PER_SECOND = 64 * 1024 * 1024


class ChildEnds(NamedTuple):
    stdin: int
    stdout: int
    stderr: int | None = None  # None: into stdout, so that the two stay in order

    def close(self) -> None:
        for descriptor in self:
            if descriptor is not None:
                os.close(descriptor)


class Streams:
    """Threads do the blocking reads and writes, since Windows cannot poll a pipe."""

    def __init__(self, terminal: bool) -> None:
        self.terminal = terminal
        self.output = Output(terminal)
        self.input_open = True
        if terminal:
            self._reading, child = _open_terminal()
            self._writing = os.dup(self._reading)
            self.child = ChildEnds(child, os.dup(child))
        else:
            stdin, self._writing = os.pipe()
            self._reading, stdout = os.pipe()
            self.child = ChildEnds(stdin, stdout)
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._queued_bytes = self._sent_bytes = 0
        self._mid_line = False
        self._reader = threading.Thread(target=self._read, name="job-output", daemon=True)
        self._reader.start()
        threading.Thread(target=self._write, name="job-input", daemon=True).start()

    def send(self, text: str, *, close: bool) -> None:
        content = text.encode()
        if self._queued_bytes - self._sent_bytes + len(content) > limits.MESSAGE_BYTES:
            raise CallError("busy", "The job has not read its earlier input. Wait, or kill it.")
        if self.terminal:
            _check_line_lengths(self._writing, content)
            self._mid_line = not content.endswith(b"\n") if content else self._mid_line
            if close:  # in the middle of a line, the first one only hands that line over
                content += _END_OF_INPUT * (1 + self._mid_line)
                self._mid_line = False
        self._queued_bytes += len(content)
        self._unsent.put(content)
        if close and not self.terminal:
            self.close_input()

    def close_input(self) -> None:
        self.input_open = False
        self._unsent.put(None)

    def drain(self) -> None:
        """Blocks until the last output is in, unless some other program holds the far end."""
        self._reader.join(2)

    def _read(self) -> None:
        with suppress(OSError):  # how a terminal says that its far end closed
            while chunk := os.read(self._reading, 65536):
                self.output.add(chunk)
                if self.output.overflowing:  # or `yes` would take a core from the app
                    time.sleep(len(chunk) / _FLOOD_BYTES_PER_SECOND)
        os.close(self._reading)

    def _write(self) -> None:
        while (content := self._unsent.get()) is not None:
            rest = memoryview(content)
            with suppress(OSError):  # a command is free not to read its input
                while rest:
                    rest = rest[os.write(self._writing, rest) :]
            self._sent_bytes += len(content)
        os.close(self._writing)


if sys.platform == "win32":
    HAS_TERMINALS = False

    def _open_terminal() -> tuple[int, int]:
        raise OSError("Windows has no pseudo-terminals of this kind.")

    def _check_line_lengths(terminal: int, content: bytes) -> None:
        pass

else:
    import termios

    HAS_TERMINALS = True
    _LONGEST_LINE = 4095 if sys.platform == "linux" else 1023

    def _open_terminal() -> tuple[int, int]:
        ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, (_ROWS, _COLUMNS))
        return ours, theirs

    def _check_line_lengths(terminal: int, content: bytes) -> None:
        """A terminal that collects whole lines would cut a long one without a word."""
        too_long = any(len(line) > _LONGEST_LINE for line in content.splitlines())
        if too_long and termios.tcgetattr(terminal)[3] & termios.ICANON:
            raise CallError(
                "too_large",
                f"This terminal takes lines of at most {_LONGEST_LINE} bytes. "
                "Send shorter lines, or run the command without pty.",
            )
