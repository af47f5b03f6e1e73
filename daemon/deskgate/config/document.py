"""Changes one table of a TOML text, leaving every other line as it stands.

Given a whole file, tomlkit gathers scattered [[rules]] in one place, and takes the comment above
a table for a part of the table before it. So it is given only the lines that change.
"""

import difflib
import re
import tomllib
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from deskgate.config.problems import line_of

_HEADER = re.compile(r"\s*\[")
_NO_CONTENT = re.compile(r"\s*(#|$)")


class Document:
    def __init__(self, text: str) -> None:
        self.text = text

    def add_table(self, parent: str, name: str | None, values: dict[str, Any]) -> None:
        """Add `[parent.name]`, or with no name `[[parent]]`."""
        tree: Any = tomlkit.parse(self.text)
        values = {key: _inline(value) for key, value in values.items()}
        if not isinstance(tree.get(parent), InlineTable | Array):
            addition = tomlkit.dumps({parent: {name: values} if name else [values]})
            self.text = self.text.rstrip("\n") + "\n\n" + addition
            return
        table = _inline(values)
        if name:
            tree[parent][name] = table
        else:
            tree[parent].append(table)
        self.text = tree.as_string()

    def update_table(self, parent: str, key: str | int, values: dict[str, Any]) -> None:
        """A value of None removes its key."""
        self._remove_subtables(parent, key, values)
        parts = self._around(parent, key)
        before, own, after = parts or ([], [self.text], [])
        tree: Any = tomlkit.parse("".join(own))
        table = tree[parent][0 if parts and isinstance(key, int) else key]
        _update(table, values)
        self.text = "".join([*before, tree.as_string(), *after])

    def update_section(self, section: str, values: dict[str, Any]) -> None:
        """The same for a top-level table, which need not exist yet."""
        if section not in tomllib.loads(self.text):
            if values := {key: value for key, value in values.items() if value is not None}:
                self.text = self.text.rstrip("\n") + "\n\n" + tomlkit.dumps({section: values})
            return
        before, own, after = self._around(section) or ([], [self.text], [])
        tree: Any = tomlkit.parse("".join(own))
        _update(tree[section], values)
        self.text = "".join([*before, tree.as_string(), *after])

    def remove_table(self, parent: str, key: str | int) -> None:
        self._remove_subtables(parent, key)
        if not self._remove_lines(parent, key):
            tree: Any = tomlkit.parse(self.text)
            del tree[parent][key]
            self.text = tree.as_string()

    def _remove_subtables(
        self, parent: str, key: str | int, only: Collection[str] | None = None
    ) -> None:
        """Those with a header of their own, such as [mounts.NAME.env]."""
        for name, value in tomllib.loads(self.text)[parent][key].items():
            if isinstance(value, dict) and (only is None or name in only):
                self._remove_lines(parent, key, name)

    def _remove_lines(self, *key: str | int) -> bool:
        """False if the table has no header of its own."""
        if (parts := self._around(*key)) is None:
            return False
        before, own, after = parts
        comments = [line for line in own if line.lstrip().startswith("#")]
        if before and not before[-1].strip() and not (after and after[0].strip()):
            before.pop()  # the blank line that set it apart
        self.text = "".join([*before, *comments, *after])
        return True

    def _around(self, *key: str | int) -> tuple[list[str], list[str], list[str]] | None:
        """The lines before, of and after a table. None if it has no header of its own."""
        lines = re.findall(r".*\n|.+", self.text)
        start = (line_of(self.text, key) or 1) - 1
        if not _HEADER.match(lines[start]):
            return None
        for end in range(start + 1, len(lines) + 1):
            if end == len(lines) or _HEADER.match(lines[end]):
                with suppress(tomllib.TOMLDecodeError):  # a bracket inside a long value
                    tomllib.loads("".join(lines[start:end]))
                    break
        while _NO_CONTENT.match(lines[end - 1]):
            end -= 1
        return lines[:start], lines[start:end], lines[end:]


def _update(table: Any, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if value is None:
            table.pop(name, None)
        elif isinstance(value, list) and isinstance(table.get(name), Array):
            _change_list(table[name], value)
        else:
            table[name] = _inline(value)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _change_list(written: Array, wanted: list[Any]) -> None:
    """Item by item, so that those that stay keep their comments."""
    changes = difflib.SequenceMatcher(None, written.unwrap(), wanted, autojunk=False).get_opcodes()
    for kind, start, end, first, last in reversed(changes):
        if kind != "equal":
            for at in reversed(range(start, end)):
                del written[at]
            for item in reversed(wanted[first:last]):
                written.insert(start, item)
