"""Sets or deletes one value in a TOML text.

tomlkit counts the comments above a table as a part of the table before, and would move or drop
them. So a table with a header is appended and cut as text, and tomlkit does the other forms.
"""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import tomlkit

from deskgate_installers.hosts.layout import nested, newline_of


def put(text: str, keys: Sequence[str], value: Any) -> str:
    if isinstance(value, dict):
        table = tomlkit.dumps(nested(keys, value))
        appended = text + ("\n" + table if text else table).replace("\n", newline_of(text))
        with suppress(tomllib.TOMLDecodeError):  # an inline table takes no additions from outside
            tomllib.loads(appended)
            return appended
    document = tomlkit.parse(text)
    parent: Any = document
    while len(keys) > 1 and keys[0] in parent:
        parent, keys = parent[keys[0]], keys[1:]
    parent[keys[0]] = _inline(nested(keys[1:], value))
    return document.as_string()


def delete(text: str, keys: Sequence[str]) -> str:
    if (cut := _without_tables(text, keys)) != text:
        return cut
    document = tomlkit.parse(text)
    parent: Any = document
    for key in keys[:-1]:
        parent = parent.get(key, {})
    parent.pop(keys[-1], None)
    return document.as_string()


def _without_tables(text: str, keys: Sequence[str]) -> str:
    """Cuts each from its header to its last value. The comments after that are not its own."""
    name = r"[ \t]*\.[ \t]*".join(f"[\"']?{re.escape(key)}[\"']?" for key in keys)
    blank_line_above = r"(?:^\r?\n)?"
    header = rf"^[ \t]*\[[ \t]*{name}[ \t]*[.\]].*\n?"
    values = r"(?:(?:[ \t]*(?:#.*|\r)?\n)*[ \t]*[^\s#\[].*\n?)*"
    return re.sub(blank_line_above + header + values, "", text, flags=re.MULTILINE)


def _inline(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(each) for key, each in value.items()})
    return table
