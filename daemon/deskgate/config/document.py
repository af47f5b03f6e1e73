"""Adds and removes whole tables in TOML text, leaving every comment where it stands.

tomlkit files a comment above a table under the table before it. Its own removal would take that
comment along, and its own insertion would part the comment from what it describes.
"""

from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable, Table

_REMOVED = "deskgate: this line is being removed"


class Document:
    def __init__(self, text: str) -> None:
        self.root: Any = tomlkit.parse(text)
        self._additions: list[str] = []

    def add_table(self, parent: str, name: str, values: dict[str, Any]) -> None:
        if isinstance(self.root.get(parent), InlineTable):
            self.root[parent][name] = _inline(values)
        else:
            self._additions.append(tomlkit.dumps({parent: {name: values}}))

    def append_table(self, parent: str, values: dict[str, Any]) -> None:
        if isinstance(self.root.get(parent), Array):
            self.root[parent].append(_inline(values))
        else:
            self._additions.append(tomlkit.dumps({parent: [values]}))

    def remove_table(self, parent: str, key: str | int) -> None:
        table = self.root[parent][key]
        if isinstance(table, Table) and not table.is_super_table():
            for name in list(table):
                del table[name]
            table.comment(_REMOVED)
        else:
            del self.root[parent][key]

    def text(self) -> str:
        lines = tomlkit.dumps(self.root).split("\n")
        text = "\n".join(line for line in lines if not line.endswith(_REMOVED))
        for addition in self._additions:
            text = text.rstrip("\n") + "\n\n" + addition
        return text


def _inline(values: dict[str, Any]) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
