"""Reads one page of a window of lines. All that the next page needs travels in its cursor."""

import base64
import re
from typing import NamedTuple

from deskgate.errors import CallError
from deskgate.gate.endpoint import Result
from deskgate.gate.paging import wrong_cursor
from deskgate_capabilities.files.encoding import TextEncoding
from deskgate_capabilities.files.reading.lines import (
    Source,
    end_of_lines,
    newline_units,
    skip_lines,
    start_of_tail,
)


class Cursor(NamedTuple):
    version: str
    offset: int
    line: int = 0  # 0 in a tail, whose lines are not counted
    lines_left: int = 0  # 0 for all that follow

    def __str__(self) -> str:
        return ".".join(map(str, self))


class Opened(NamedTuple):
    file: Source
    label: str
    size: int
    version: str

    def resume(self, cursor: str) -> Cursor:
        parts = re.fullmatch(r"(v[0-9a-f]+)" + r"\.([0-9]{1,19})" * 3, cursor)
        if not parts:
            raise wrong_cursor()
        if parts[1] != self.version:
            raise CallError(
                "conflict",
                f"{self.label} has changed since the last page. Read it again without `cursor`.",
            )
        if int(parts[2]) > self.size:
            raise wrong_cursor()
        return Cursor(parts[1], int(parts[2]), int(parts[3]), int(parts[4]))

    def read(self, offset: int, count: int) -> bytes:
        self.file.seek(offset)
        return self.file.read(max(0, min(count, self.size - offset)))


def read_lines(opened: Opened, encoding: TextEncoding, line: int, lines: int, room: int) -> Result:
    offset, passed = skip_lines(opened.file, encoding, line - 1, opened.size)
    if offset >= opened.size:
        return {"text": "", "total_lines": passed}
    return read_text(opened, encoding, Cursor(opened.version, offset, line, lines), room)


def read_tail(opened: Opened, encoding: TextEncoding, lines: int, room: int) -> Result:
    offset = start_of_tail(opened.file, encoding, lines, opened.size)
    return read_text(opened, encoding, Cursor(opened.version, offset), room)


def read_text(opened: Opened, encoding: TextEncoding, at: Cursor, room: int) -> Result:
    """At most `room` bytes of UTF-8, ending with a whole line unless one line is more than that."""
    import stringzilla

    width = len(encoding.newline)
    content = opened.read(at.offset, room * width)
    while True:
        units = newline_units(content, encoding)
        newlines = stringzilla.count(units, b"\n")
        complete = at.offset + len(content) >= opened.size
        if 0 < at.lines_left <= newlines:
            content, complete = content[: end_of_lines(units, at.lines_left) * width], True
            newlines = at.lines_left
        elif newlines and not complete:
            content = content[: (units.rindex(b"\n") + 1) * width]
        text, used = encoding.decode(content, opened.label, final=complete, line=at.line)
        if (size := used if encoding.name == "utf-8" else len(text.encode())) <= room:
            break
        # Too much once it is UTF-8. The last bytes go one by one, so that a character is left.
        content = content[: max(len(content) * room // size, min(len(content) - 1, 8))]
    page: Result = {"text": text}
    if at.line:
        page["line"] = at.line
    if not complete:
        if not used:
            raise CallError("conflict", f"{opened.label} shrank while it was read. Read it again.")
        line, left = at.line and at.line + newlines, at.lines_left and at.lines_left - newlines
        page["next"] = str(Cursor(at.version, at.offset + used, line, left))
    elif at.offset + used < opened.size:
        page["more_lines"] = True
    return page


def read_bytes(opened: Opened, offset: int, room: int) -> Result:
    # Whole groups of three bytes, so that the pages can be joined before they are decoded.
    content = opened.read(offset, room // 4 * 3)
    page: Result = {"base64": base64.b64encode(content).decode()}
    if offset + len(content) < opened.size:
        page["next"] = str(Cursor(opened.version, offset + len(content)))
    return page
