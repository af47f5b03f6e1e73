"""A command's output: bounded while it is kept, and plain text when it is read."""

import codecs
import re
import threading
import time

from deskgate.text import byte_size

KEPT_AT_EACH_END = 512 * 1024

_CONTROL_CODE = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])"
    r"|[\x00-\x07\x0b\x0c\x0e-\x1f\x7f-\x9f]"
)
# What the next bytes may still turn into a control code or a line ending.
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b\n]*\x1b?|[ -/]*)|\r+)\Z")
_LONGEST_CODE = 512


class Ends:
    """The start and the end of a stream."""

    def __init__(self) -> None:
        self.start = bytearray()
        self.end = bytearray()
        self.dropped = 0

    def add(self, chunk: bytes) -> None:
        room = KEPT_AT_EACH_END - len(self.start)
        self.start += chunk[:room]
        self.end += chunk[room:]
        if (excess := len(self.end) - KEPT_AT_EACH_END) > 0:
            del self.end[:excess]
            self.dropped += excess

    def joined(self) -> bytes:
        gap = f"\n[… {byte_size(self.dropped)} of output dropped …]\n" if self.dropped else ""
        return b"".join((self.start, gap.encode(), self.end))

    def size(self) -> int:
        return len(self.start) + len(self.end)


class Output:
    """One thread adds to it while others read."""

    def __init__(self, from_terminal: bool) -> None:
        self.last_added = 0.0  # as time.monotonic()
        self.ends_mid_line = False
        self._from_terminal = from_terminal
        self._lock = threading.Lock()
        self._whole = Ends()
        self._unread = Ends()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._held_back = ""

    def add(self, chunk: bytes) -> None:
        with self._lock:
            self._whole.add(chunk)
            self._unread.add(chunk)
            self.last_added = time.monotonic()
            self.ends_mid_line = not chunk.endswith((b"\n", b"^C"))  # an echo, and no prompt

    @property
    def overflowing(self) -> bool:
        return self._unread.dropped > 0

    @property
    def has_unread(self) -> bool:
        return self._unread.size() > 0

    def size(self) -> int:
        return self._whole.size() + self._unread.size()

    def take(self, *, final: bool, from_start: bool = False) -> tuple[str, int]:
        """The text since the last take, and how many bytes were dropped from its middle."""
        with self._lock:
            source = self._whole if from_start else self._unread
            self._unread = Ends()
            if from_start:
                self._decoder.reset()
                self._held_back = ""
            text, dropped = self._decoder.decode(source.joined(), final), source.dropped
            if not self._from_terminal:
                return text, dropped
            text, self._held_back = self._held_back + text, ""
            if not final and (rest := _UNFINISHED.search(text, max(len(text) - _LONGEST_CODE, 0))):
                text, self._held_back = text[: rest.start()], rest[0]
        return plain(text), dropped

    def last_words(self) -> str:
        with self._lock:
            return self._whole.joined()[-8192:].decode(errors="replace")


def plain(text: str) -> str:
    """Terminal output without control codes, and each redrawn line as it was left."""
    return "\n".join(map(_as_left, _CONTROL_CODE.sub("", text).split("\n")))


def _as_left(line: str) -> str:
    line = line.rstrip("\r").rpartition("\r")[2]
    if "\b" not in line:
        return line
    kept: list[str] = []
    for character in line:
        if character == "\b":
            del kept[-1:]
        else:
            kept.append(character)
    return "".join(kept)
