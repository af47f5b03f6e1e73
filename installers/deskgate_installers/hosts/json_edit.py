"""Sets or deletes one member in a JSON text, and leaves every other character where it is."""

import json
import re
from collections.abc import Sequence
from typing import Any

from deskgate_installers.hosts.json_scan import Container, container_at, skip_gap
from deskgate_installers.hosts.layout import nested, newline_of

_SPACE = " \t\r\n"
_INDENT = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[ \t]*(?=\r?\n)")


def put(text: str, keys: Sequence[str], value: Any) -> str:
    newline = newline_of(text)
    if skip_gap(text, 0) == len(text):
        text += ("" if text[-1:] in ("", "\n") else newline) + "{}" + newline
    parent = container_at(text, skip_gap(text, 0))
    step = _members_indent(text, parent) or "  "
    while member := parent.find(keys[0]):
        keys = keys[1:]
        if not keys:
            return text[: member.value_start] + _dumps(value) + text[member.end :]
        parent = container_at(text, member.value_start)
    return _append(text, parent, keys[0], nested(keys[1:], value), step)


def delete(text: str, keys: Sequence[str]) -> str:
    parent = container_at(text, skip_gap(text, 0))
    while (member := parent.find(keys[0])) and (keys := keys[1:]):
        parent = container_at(text, member.value_start)
    if member is None:
        return text
    before, after = text[: member.start], text[member.end :]
    if member.comma is not None:
        after = text[member.end : member.comma] + text[member.comma + 1 :]
    elif len(parent.members) > 1 and (comma := parent.members[-2].comma):
        before = text[:comma] + text[comma + 1 : member.start]
    bare = before.rstrip(_SPACE)
    if len(bare) == parent.start + 1 and after.lstrip(_SPACE).startswith("}"):
        return bare + after.lstrip(_SPACE)
    line_break = before.rfind("\n", len(bare))
    if line_break < 0:
        return bare + after
    if _REST_OF_LINE.match(after):  # it had its lines to itself
        return before[:line_break].removesuffix("\r") + after
    return before + after.lstrip(" \t")


def delete_if_blank(text: str, key: str) -> str:
    member = container_at(text, skip_gap(text, 0)).find(key)
    return delete(text, [key]) if member and text[member.value_start : member.end] == "{}" else text


def _append(text: str, parent: Container, key: str, value: Any, step: str) -> str:
    last = parent.members[-1] if parent.members else None
    position = len(text[: parent.close].rstrip(_SPACE))  # after any comments
    if line_end := _REST_OF_LINE.match(text, position):
        position = line_end.end()
    indent = _members_indent(text, parent)
    if last and indent is None and not line_end:
        addition = f" {_dumps(key)}: {_dumps(value)}"
    else:
        outer = _indent_at(text, parent.start)
        indent = outer + step if indent is None else indent
        addition = f"\n{_dumps(key)}: {_dumps(value, step)}".replace("\n", "\n" + indent)
        if not last and not line_end:
            addition += "\n" + outer
        addition = addition.replace("\n", newline_of(text))
    if last is None:
        return text[:position] + addition + text[position:]
    if last.comma is not None:
        return text[:position] + addition + "," + text[position:]
    return text[: last.end] + "," + text[last.end : position] + addition + text[position:]


def _members_indent(text: str, parent: Container) -> str | None:
    """None unless the members have lines of their own."""
    if parent.members and text.find("\n", parent.start, parent.members[0].start) >= 0:
        return _indent_at(text, parent.members[0].start)
    return None


def _indent_at(text: str, position: int) -> str:
    indent = _INDENT.match(text, text.rfind("\n", 0, position) + 1)
    return indent[0] if indent else ""


def _dumps(value: Any, indent: str | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)
