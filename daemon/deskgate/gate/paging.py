"""Cuts long results into pages."""

import bisect
import itertools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from deskgate.as_json import json_size
from deskgate.errors import CallError
from deskgate.gate.endpoint import Result

IMAGE_BYTES = 1_000_000  # of base64 on a page, beside its `max_bytes` of everything else


class Paged(ABC):
    """A result kept so that its rest can be read without running the call again."""

    @abstractmethod
    def page(self, start: int, max_bytes: int) -> tuple[Result, int | None]:
        """A page, and where the next one starts if there is more."""

    @abstractmethod
    def size(self) -> int: ...


class LongResult(Paged):
    """One field is long. The others are on every page."""

    def __init__(self, result: Result, field: str) -> None:
        self._field = field
        self._others = {name: value for name, value in result.items() if name != field}
        whole = result[field]
        self._whole: bytes | Sequence[Any] = whole.encode() if isinstance(whole, str) else whole

    def page(self, start: int, max_bytes: int) -> tuple[Result, int | None]:
        whole = self._whole
        part: str | Sequence[Any]
        if isinstance(whole, bytes):
            part, end = _cut(whole, start, max_bytes)
        elif start == 0 and self.size() <= max_bytes:  # usual, and quicker than item by item
            part, end = whole, len(whole)
        else:
            end, room = start, max_bytes
            while end < len(whole):
                room -= json_size(whole[end]) + 1
                if room < 0 and end > start:  # one item always goes, so that paging ends
                    break
                end += 1
            part = whole[start:end]
        return {**self._others, self._field: part}, end if end < len(whole) else None

    def size(self) -> int:
        whole = self._whole
        return len(whole if isinstance(whole, bytes) else msgspec.json.encode(whole))


class _Part(NamedTuple):
    field: str
    is_item: bool  # of a list
    content: bytes  # of `text` the text, and otherwise JSON
    is_text: bool = False
    image_bytes: int = 0


class ForeignResult(Paged):
    """Any field may be long, so the pages run through all of them, in order.

    `text` is cut anywhere, and a list between its items. A value or item that no page could hold
    whole comes as pieces of its JSON, in `piece`.
    """

    def __init__(self, result: Result) -> None:
        self._empty = {name: value for name, value in result.items() if value in ("", [])}
        self._parts = [part for each in result.items() for part in _parts_of(*each)]
        self._starts = [0, *itertools.accumulate(len(part.content) for part in self._parts)]

    def page(self, start: int, max_bytes: int) -> tuple[Result, int | None]:
        if start > self.size():
            raise wrong_cursor()
        page = {} if start else dict(self._empty)
        at, room, image_room = start, max_bytes, IMAGE_BYTES
        for index in range(bisect.bisect(self._starts, start) - 1, len(self._parts)):
            part, inside = self._parts[index], at - self._starts[index]
            cost = len(part.content) - part.image_bytes
            if part.is_text:
                page[part.field], end = _cut(part.content, inside, room)
                at, room = at + end - inside, room - (end - inside)
                if end < len(part.content):
                    break
            elif not inside and cost <= room and part.image_bytes <= image_room:
                value = msgspec.json.decode(part.content)
                if part.is_item:
                    page.setdefault(part.field, []).append(value)
                else:
                    page[part.field] = value
                at, room = at + len(part.content), room - cost
                image_room -= part.image_bytes
            else:
                if at == start:  # otherwise it gets the next page to itself
                    text, end = _cut(part.content, inside, room)
                    last = end == len(part.content)
                    page["piece"] = {"of": part.field, "json": text, "last": last}
                    at += end - inside
                break
        return page, at if at < self.size() else None

    def size(self) -> int:
        return self._starts[-1]


class LongError(CallError):
    """A failure in someone else's words, which are paged like a result."""

    def __init__(self, message: str, said: Result) -> None:
        super().__init__("failed", message)
        self.said = ForeignResult(said)

    def beginning_with(self, page: Result) -> CallError:
        error = CallError(self.reason, self.message, excerpt=page.pop("text", ""))
        error.details = page
        return error


def is_cursor(value: object) -> bool:
    """Whether it is the gate's, and not one that a foreign tool takes."""
    return isinstance(value, str) and bool(re.fullmatch(r"[0-9a-f]{24}\.[0-9]+", value))


def cursor_for(ticket: str, start: int) -> str:
    return f"{ticket}.{start}"


def read_cursor(cursor: str) -> tuple[str, int]:
    ticket, _, start = cursor.rpartition(".")
    if not (start.isascii() and start.isdigit() and len(start) < 20):
        raise wrong_cursor()
    return ticket, int(start)


def wrong_cursor() -> CallError:
    return CallError("invalid", "The cursor is not one of this result's. Pass `next` unchanged.")


def _parts_of(field: str, value: Any) -> Iterator[_Part]:
    if field == "text" and isinstance(value, str):
        if value:
            yield _Part(field, False, value.encode(), is_text=True)
    elif value != "":
        # As items, a list in `structured` could not be told from one in pieces.
        is_list = isinstance(value, list) and (field != "structured" or not value)
        for each in value if is_list else [value]:
            content = msgspec.json.encode(each)
            yield _Part(field, is_list, content, image_bytes=_image_bytes(field, each))


def _image_bytes(field: str, value: Any) -> int:
    match field, value:
        case ("image", {"base64": str(data)}) | ("content", {"type": "image", "data": str(data)}):
            return len(data) if len(data) <= IMAGE_BYTES else 0
    return 0


def _cut(text: bytes, start: int, max_bytes: int) -> tuple[str, int]:
    """As many whole characters as fit, and where they end."""
    if start > len(text) or _continues_character(text, start):
        raise wrong_cursor()
    end = min(start + max_bytes, len(text))
    while _continues_character(text, end):
        end -= 1
    return text[start:end].decode(), end


def _continues_character(text: bytes, at: int) -> bool:
    return at < len(text) and text[at] & 0xC0 == 0x80
