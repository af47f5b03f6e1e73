"""Says what is wrong with a config file, and where."""

import bisect
import re
import tomllib
from typing import Any

from deskgate.errors import DeskgateError
from deskgate.text import shortened

Key = tuple[str | int, ...]

_LONGEST_MESSAGE = 1000  # it may quote the file
_MOST_PARSED_FOR_A_LINE = 3_000_000  # characters


class ConfigError(DeskgateError):
    def __init__(self, message: str, key: Key = (), line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.key = key
        self.line = line

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        key = f", {shortened(dotted(self.key))}" if self.key else ""
        return f"config.toml{line}{key}: {shortened(self.message, _LONGEST_MESSAGE)}"


def dotted(key: Key) -> str:
    """`("rules", 0, "path")` as `rules[1].path`; people count from one."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
    return "".join(parts).removeprefix(".")


def syntax_error(text: str, error: tomllib.TOMLDecodeError) -> ConfigError:
    cause, _, place = str(error).rpartition(" (at ")
    lines = text.rstrip().split("\n")
    number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    line = lines[min(number, len(lines)) - 1]
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        remedy = "Use straight quotes, not curly ones."
    elif "\r" in line.rstrip():
        remedy = "Save the file with LF or CRLF line endings, not CR."
    elif line.startswith("```"):
        remedy = "Remove the ``` lines that came with the pasted text."
    elif odd := re.search(r"[^\S \t\r]|[\u200b-\u200f\ufeff]", line):
        remedy = f"Retype the line: it holds the invisible character U+{ord(odd[0]):04X}."
    elif "\\" in line:
        remedy = r"Put a path with backslashes in single quotes: 'C:\Users'."
    elif "overwrite" in cause or "twice" in cause:
        remedy = "It is set twice; keep one."
    else:
        remedy = 'Write it as key = "value", or as [section].'
    key = (named[1],) if (named := re.match(r"\s*([\w.-]+)\s*=", line)) else ()
    return ConfigError(f"this is not valid TOML ({cause}). {remedy}", key, number)


def line_of(text: str, key: Key) -> int | None:
    """The line that defines `key`, or else its table. None if that takes too long to find.

    TOML parsers keep no positions, so find the shortest start of the file that has the key.
    """
    lines, parsed = text.split("\n"), 0

    def defined_by(number: int) -> bool:
        nonlocal parsed
        # A value may span lines; read on until it is complete.
        for end in range(number, min(number + 100, len(lines)) + 1):
            start = "\n".join(lines[:end]) + "\n"
            if (parsed := parsed + len(start)) > _MOST_PARSED_FOR_A_LINE:
                break
            try:
                return _has(tomllib.loads(start), key)
            except tomllib.TOMLDecodeError:
                continue
        return False

    while key:
        number = bisect.bisect_left(range(len(lines) + 1), True, key=defined_by)
        if number <= len(lines) and parsed <= _MOST_PARSED_FOR_A_LINE:
            return number
        key = key[:-1]
    return None


def _has(value: Any, key: Key) -> bool:
    try:
        for part in key:
            value = value[part]
    except (LookupError, TypeError):
        return False
    return True
