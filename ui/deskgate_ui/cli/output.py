"""Prints for people and for programs. No text from a caller reaches the terminal as a control."""

import json
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deskgate.text import visible

# JSON escapes the ASCII controls by itself. These also steer a terminal or reorder its text.
_OTHER_CONTROLS = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def print_json(value: Any, *, indent: int | None = None) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    print(_OTHER_CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def print_table(rows: Iterable[Sequence[str]], *, indent: str = "") -> None:
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(indent + "  ".join(map(str.ljust, row, widths)).rstrip())


def call_line(record: Mapping[str, Any]) -> str:
    """A record of the history on one line."""
    started = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record["started"]))
    parts = [started, record["caller"], record["summary"] or f"{record['method']} {record['path']}"]
    if record["decision"]:
        parts.append(f"{record['decision']} ({record['decided_by']})")
    parts.append(record["outcome"])
    if record["duration_ms"] is not None:
        parts.append(f"{record['duration_ms']:.0f} ms")
    if record["change"]:
        parts.append(f"change {record['change']}")
    if record["outcome"] == "ok" and record["message"]:
        parts.append(record["message"])
    return visible("  ".join(parts))
