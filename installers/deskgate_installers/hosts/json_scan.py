"""Reads JSON with comments and trailing commas, and says where an object's members are."""

import json
import re
from dataclasses import dataclass
from typing import Any

_GAP = re.compile(r"(?:[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)*", re.DOTALL)
_PLAIN = json.JSONDecoder()


@dataclass(frozen=True)
class Member:
    key: str  # empty in an array
    value: Any
    start: int
    value_start: int
    end: int
    comma: int | None  # the one after it


@dataclass(frozen=True)
class Container:
    start: int
    members: list[Member]
    close: int

    def find(self, key: str) -> Member | None:
        """The last of that name, which is the one that counts."""
        return next((each for each in reversed(self.members) if each.key == key), None)


def parse(text: str) -> Any:
    """A text with no value at all reads as an empty object."""
    start = skip_gap(text, 0)
    if start == len(text):
        return {}
    value, end = _value_at(text, start)
    if (rest := skip_gap(text, end)) < len(text):
        raise json.JSONDecodeError("Extra data", text, rest)
    return value


def skip_gap(text: str, position: int) -> int:
    """The next position that is neither white space nor a comment."""
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def container_at(text: str, start: int) -> Container:
    is_object = text[start] == "{"
    closer = "}" if is_object else "]"
    members = []
    position = skip_gap(text, start + 1)
    while not text.startswith(closer, position):
        key, value_start = _key_at(text, position) if is_object else ("", position)
        value, end = _value_at(text, value_start)
        after = skip_gap(text, end)
        if not text.startswith((",", closer), after):
            raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, after)
        comma = after if text[after] == "," else None
        members.append(Member(key, value, position, value_start, end, comma))
        position = after if comma is None else skip_gap(text, comma + 1)
    return Container(start, members, position)


def _key_at(text: str, position: int) -> tuple[str, int]:
    if not text.startswith('"', position):
        raise json.JSONDecodeError("Expecting a name in double quotes", text, position)
    key, end = _PLAIN.raw_decode(text, position)
    colon = skip_gap(text, end)
    if not text.startswith(":", colon):
        raise json.JSONDecodeError("Expecting ':'", text, colon)
    return key, skip_gap(text, colon + 1)


def _value_at(text: str, position: int) -> tuple[Any, int]:
    try:
        # Whatever holds no comment is left to the C decoder: these files can be many MB.
        return _PLAIN.raw_decode(text, position)
    except json.JSONDecodeError:
        if not text.startswith(("{", "["), position):
            raise
    container = container_at(text, position)
    if text[position] == "[":
        return [each.value for each in container.members], container.close + 1
    return {each.key: each.value for each in container.members}, container.close + 1
