"""Applies one edit to a text, changing no character that it does not ask to change."""

import bisect
import itertools
import re
from collections.abc import Iterator
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.text import byte_size
from deskgate_capabilities.files.changing.nearest import nearest
from deskgate_capabilities.files.changing.scanning import find, shared_end, shared_start

LARGEST_TEXT_BYTES = 64 * 1024 * 1024
MOST_REPLACEMENTS = 250_000
_MOST_LINES_NAMED = 20
_ENDING = re.compile(r"\r?\n")


class Edit(Arguments, frozen=True, kw_only=True):
    old: Annotated[str, about("Exact text that occurs once.", min_length=1)]
    new: str
    all: Annotated[bool, about("Replace every occurrence.")] = False


def apply_edit(text: str, edit: Edit, name: str) -> str:
    """`name` is what an error calls the edit.

    Callers write "\\n" whatever the file uses, so that matches any line ending. An `old` that
    spells out a carriage return is taken to the letter where it can be.
    """
    spelled_out = "\r" in edit.old and edit.old in text
    ending = "\n" if spelled_out else _ending_in(text)
    plain, old, new = text, edit.old, edit.new
    if ending != "\n" or ("\r\n" in old and not spelled_out):
        plain, old, new = (_plain(each, ending) for each in (text, old, new))
    starts = _occurrences(plain, old, edit.all, name)
    count = plain.count(old) if edit.all else 1
    if count > MOST_REPLACEMENTS:
        raise CallError("too_large", f"{name} matches over {MOST_REPLACEMENTS:,} times.")
    if len(text) + count * (len(new) - len(old)) > LARGEST_TEXT_BYTES:
        limit = byte_size(LARGEST_TEXT_BYTES)
        raise CallError("too_large", f"{name} would make the file larger than {limit}.")
    if ending == "\r\n":
        return _replace_keeping_endings(text, starts, old, new)
    if edit.all:
        edited = plain.replace(old, new)
    else:  # its place is known, and `replace` would look for it twice more
        edited = "".join((plain[: (at := next(starts))], new, plain[at + len(old) :]))
    return edited.replace("\n", "\r") if ending == "\r" else edited


def _ending_in(text: str) -> str:
    """Among newlines a carriage return by itself is content, as in the log of a progress bar."""
    if "\r" not in text:
        return "\n"
    if "\n" not in text:
        return "\r"
    return "\r\n" if "\r\n" in text else "\n"


def _plain(text: str, ending: str) -> str:
    plain = text.replace("\r\n", "\n")
    return plain.replace("\r", "\n") if ending == "\r" else plain


def _occurrences(text: str, old: str, every: bool, name: str) -> Iterator[int]:
    first = find(text, old)
    if first < 0:
        raise CallError(
            "no_match",
            f"{name} matches nothing, so no edit was made. `old` must be exact, spaces included.",
            excerpt=nearest(text, old),
        )
    if not every and find(text, old, first + 1) >= 0:
        starts = list(itertools.islice(_starts(text, old, first, 1), _MOST_LINES_NAMED))
        gaps = (text.count("\n", *span) for span in itertools.pairwise([0, *starts]))
        lines = [1 + passed for passed in itertools.accumulate(gaps)]
        raise CallError(
            "ambiguous",
            f"{name} matches more than once (lines {', '.join(map(str, lines))}), so no edit was "
            "made. Add text from around it to `old`, or set `all`.",
            lines=lines,
        )
    return _starts(text, old, first, len(old))


def _starts(text: str, old: str, at: int, step: int) -> Iterator[int]:
    while at >= 0:
        yield at
        at = text.find(old, at + step)


def _replace_keeping_endings(text: str, starts: Iterator[int], old: str, new: str) -> str:
    """`starts`, `old` and `new` are in terms of the text with plain newlines."""
    # What both share stays as it is in the file, with whatever endings it has there.
    head = shared_start(old, new)
    tail = shared_end(old, new, min(len(old), len(new)) - head)
    new_lines = new[head : len(new) - tail].split("\n")
    # Where each two-character ending is, in the plain text.
    pairs = list(itertools.accumulate(len(part) + 1 for part in text.split("\r\n")[:-1]))
    parts, copied = [], 0
    ending, ending_at = "\n", -1
    last_ending = _ENDING.findall(text[: text.rfind("\n") + 1][-2:])[-1]
    for match in starts:
        start, end = (
            at + bisect.bisect(pairs, at) for at in (match + head, match + len(old) - tail)
        )
        if ending_at < start:
            found = _ENDING.search(text, start)
            ending, ending_at = (found[0], found.start()) if found else (last_ending, len(text))
        # Each new line ends as the one it replaces did, and further ones as this line does.
        endings = itertools.chain(_ENDING.findall(text, start, end), itertools.repeat(ending))
        parts += [text[copied:start], new_lines[0]]
        parts += [next(endings) + line for line in new_lines[1:]]
        copied = end
    return "".join([*parts, text[copied:]])
