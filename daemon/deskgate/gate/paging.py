"""Cuts long results into pages."""

from collections.abc import Sequence
from typing import Any

import msgspec

from deskgate.errors import CallError
from deskgate.gate.endpoint import Result


class LongResult:
    """A result kept so that its rest can be read without running the call again."""

    def __init__(self, result: Result, field: str) -> None:
        self._field = field
        self._others = {name: value for name, value in result.items() if name != field}
        whole = result[field]
        self._whole: bytes | Sequence[Any] = whole.encode() if isinstance(whole, str) else whole

    def page(self, start: int, max_bytes: int) -> tuple[Result, int | None]:
        """A page, and where the next one starts if there is more."""
        whole = self._whole
        part: str | Sequence[Any]
        if isinstance(whole, bytes):
            if start > len(whole) or _continues_character(whole, start):
                raise wrong_cursor()
            end = min(start + max_bytes, len(whole))
            while _continues_character(whole, end):
                end -= 1
            part = whole[start:end].decode()
        else:
            end, room = start, max_bytes
            while end < len(whole):
                room -= len(msgspec.json.encode(whole[end])) + 1
                if room < 0 and end > start:  # one item always goes, so that paging ends
                    break
                end += 1
            part = whole[start:end]
        return {**self._others, self._field: part}, end if end < len(whole) else None

    def size(self) -> int:
        whole = self._whole
        return len(whole if isinstance(whole, bytes) else msgspec.json.encode(whole))


def cursor_for(ticket: str, start: int) -> str:
    return f"{ticket}.{start}"


def read_cursor(cursor: str) -> tuple[str, int]:
    ticket, _, start = cursor.rpartition(".")
    if not (start.isascii() and start.isdigit() and len(start) < 20):
        raise wrong_cursor()
    return ticket, int(start)


def wrong_cursor() -> CallError:
    return CallError("invalid", "The cursor is not one of this result's. Pass `next` unchanged.")


def _continues_character(text: bytes, at: int) -> bool:
    return at < len(text) and text[at] & 0xC0 == 0x80
