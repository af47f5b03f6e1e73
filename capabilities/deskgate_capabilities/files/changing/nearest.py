"""Finds the lines most like a text that is not there, in a few passes over the file."""

import difflib
import re
from collections import defaultdict

_MOST_PIECES = 24
_PIECE = 12
_MOST_HITS = 50
_MOST_CANDIDATES = 8
_COMPARED = 600
_SHOWN = 2000


def nearest(text: str, wanted: str) -> str:
    """An excerpt for an error, or nothing if no part of the text comes near."""
    # Each piece of `wanted` that is in the text votes for where the whole would start.
    votes: dict[int, float] = defaultdict(float)
    for offset, piece in _pieces(wanted):
        hits: list[int] = []
        while len(hits) < _MOST_HITS and (at := text.find(piece, hits[-1] + 1 if hits else 0)) >= 0:
            hits.append(at)
        for at in hits:
            votes[_start_of(text, at, wanted, offset)] += len(piece) / len(hits)
    candidates = sorted(votes, key=lambda start: -votes[start])[:_MOST_CANDIDATES]
    if not candidates:
        return ""
    count = wanted.rstrip("\n").count("\n") + 1

    def passage(start: int) -> str:
        return "\n".join(text[start : start + _SHOWN].split("\n")[:count])

    def likeness(start: int) -> float:
        ours, theirs = (" ".join(each.split())[:_COMPARED] for each in (wanted, passage(start)))
        return difflib.SequenceMatcher(None, ours, theirs).ratio()

    best = max(candidates, key=likeness)
    only_spacing = passage(best).split() == wanted.split()
    hint = ", and differs only in white space" if only_spacing else ""
    line = text.count("\n", 0, best) + 1
    return f"The nearest text is at line {line}{hint}:\n{passage(best)}"


def _pieces(wanted: str) -> list[tuple[int, str]]:
    """Bits from all over its start: long ones to tell places apart, short ones to survive typos."""
    pieces = []
    for pattern in (rf"\S[^\n]{{0,{3 * _PIECE}}}", rf"\w{{1,{_PIECE}}}", r"\S{3}"):
        found = [(each.start(), each[0]) for each in re.finditer(pattern, wanted[:_SHOWN])]
        pieces += found[:: len(found) * 3 // _MOST_PIECES + 1]
    return pieces


def _start_of(text: str, at: int, wanted: str, offset: int) -> int:
    """The start of the line where `wanted` would begin, with its `offset` at `at`."""
    earliest = max(0, at - offset - _COMPARED)  # a line can be of any length
    for _ in range(wanted.count("\n", 0, offset) + 1):
        at = text.rfind("\n", earliest, at)
        if at < 0:
            return earliest
    return at + 1
