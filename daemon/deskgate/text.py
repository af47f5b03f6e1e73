"""Wording shared by everything that talks to a person or an agent."""

import difflib
import itertools
from collections.abc import Container, Iterable

# Unicode calls these letters or marks, yet they draw nothing.
_BLANKS = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0")


def visible(text: str, *, multiline: bool = False) -> str:
    """`text` with control, direction and invisible characters written as escapes.

    A caller could otherwise make a prompt or a terminal show something other than what runs.
    """
    kept = "\n\t" if multiline else ""
    table = {
        ord(character): character.encode("unicode_escape").decode()
        for character in set(text)
        if character not in kept and (not character.isprintable() or character in _BLANKS)
    }
    return text.translate(table) if table else text


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """A sentence that points from a misspelt word to the right one."""
    choices = list(choices)
    if near := difflib.get_close_matches(wrong[:100].lower(), choices, n=1):
        return f'Did you mean "{near[0]}"?'
    return f"Use one of: {', '.join(choices)}." if choices else "Leave it out."


def free_name(stem: str, taken: Container[str]) -> str:
    """`stem`, or else the first of `stem-2`, `stem-3` and so on that is not taken."""
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in candidates if name not in taken)


def shortened(text: str, length: int = 200) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text):,} characters)"


def byte_size(count: float) -> str:
    """A size as a person reads it: `512 bytes`, `1.5 MB`."""
    if count < 1024:
        return "1 byte" if count == 1 else f"{count:.0f} bytes"
    for unit in ("KB", "MB", "GB"):
        count /= 1024
        if count < 1024:
            return f"{count:.1f} {unit}"
    return f"{count / 1024:.1f} TB"
