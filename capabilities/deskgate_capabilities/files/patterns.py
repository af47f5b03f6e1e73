"""Matches gitignore patterns one directory at a time, without backtracking.

A `Level` knows which patterns can still match in its directory. So a name costs a few set and
suffix lookups, however deep it lies.
"""

import fnmatch
import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from deskgate_capabilities.files.names import caseless, folded

_ANY_DEPTH = "**"
_WILDCARD = re.compile(r"[*?\[\\]")
_ESCAPE_OR_SET = re.compile(r"\\(.)|\[[!^]?+\]?+(?:\[:[a-z]+:\]|\\.|[^\]]){0,200}+\]", re.DOTALL)
_NAMED_SETS = {
    "alnum": "a-zA-Z0-9", "alpha": "a-zA-Z", "blank": " \t", "digit": "0-9", "lower": "a-z",
    "space": " \t-\r", "upper": "A-Z", "xdigit": "0-9a-fA-F",
}  # fmt: skip


class _Position(NamedTuple):
    """What is left to match of one pattern."""

    order: int
    segments: tuple[str, ...]
    negated: bool
    directories_only: bool

    def advanced(self) -> "_Position":
        return self._replace(segments=self.segments[1:])


def compile_patterns(lines: Iterable[str], *, fold: bool = False) -> "Level":
    """The level at which the patterns start. With `fold`, it takes folded names."""
    parsed = (_parse(order, line, fold) for order, line in enumerate(lines))
    return _level(frozenset(position for position in parsed if position))


class Level:
    def __init__(self, positions: frozenset[_Position]) -> None:
        self.is_empty = not positions
        self._lasting = frozenset(each for each in positions if each.segments[0] == _ANY_DEPTH)
        self._by_name: dict[str, list[_Position]] = defaultdict(list)
        by_glob: dict[str, list[_Position]] = defaultdict(list)
        here = (positions - self._lasting) | {each.advanced() for each in self._lasting}
        # If so, every candidate matches, which saves asking about each.
        self.is_plain = not any(
            each.negated or each.directories_only or len(each.segments) > 1 for each in here
        )
        for each in here:
            segment = each.segments[0]
            (by_glob if _WILDCARD.search(segment) else self._by_name)[segment].append(each)
        self._by_glob = [(_regex(glob), each) for glob, each in by_glob.items()]
        suffixes = {glob for glob in by_glob if glob[0] == "*" and not _WILDCARD.search(glob, 1)}
        prefixes = {glob for glob in by_glob if glob[-1] == "*" and not _WILDCARD.search(glob[:-1])}
        self._suffixes = tuple(glob[1:] for glob in suffixes)
        self._prefixes = tuple(glob[:-1] for glob in prefixes)
        others = [_regex(glob).pattern for glob in by_glob.keys() - suffixes - prefixes]
        self._others = re.compile("|".join(others)) if others else None

    def candidates(self, names: Collection[str]) -> set[str]:
        """Those of `names` that any pattern has something to say about."""
        found = self._by_name.keys() & names
        if suffixes := self._suffixes:
            found.update([name for name in names if name.endswith(suffixes)])
        if prefixes := self._prefixes:
            found.update([name for name in names if name.startswith(prefixes)])
        if self._others:
            found.update(filter(self._others.match, names))
        return found

    def matches(self, name: str, is_directory: bool) -> bool | None:
        """What the last pattern to match says: False if it is negated, None if there is none."""
        ending = [
            each
            for each in self._positions_at(name)
            if len(each.segments) == 1 and (is_directory or not each.directories_only)
        ]
        return not max(ending).negated if ending else None

    def leads_to_match(self, name: str) -> bool:
        """Whether a pattern names `name` as a directory on its way."""
        return any(len(each.segments) > 1 for each in self._positions_at(name))

    def enter(self, name: str) -> "Level":
        going_on = [each.advanced() for each in self._positions_at(name) if len(each.segments) > 1]
        return _level(self._lasting.union(going_on)) if going_on else self._below

    @functools.cached_property
    def _below(self) -> "Level":
        return _level(self._lasting)

    def _positions_at(self, name: str) -> list[_Position]:
        found = self._by_name.get(name, [])
        if (
            name.endswith(self._suffixes)
            or name.startswith(self._prefixes)
            or (self._others and self._others.match(name))
        ):
            return found + [
                each
                for regex, positions in self._by_glob
                if regex.match(name)
                for each in positions
            ]
        return found


_level = functools.lru_cache(maxsize=512)(Level)


def _parse(order: int, line: str, fold: bool) -> _Position | None:
    text = line.rstrip(" ")
    if text != line and (len(text) - len(text.rstrip("\\"))) % 2:
        text += " "
    if text.startswith("#"):
        return None
    negated = text.startswith("!")
    text = text.removeprefix("!")
    names = [name for name in text.split("/") if name]
    if not names:
        return None
    if fold:
        names = [caseless(name) if _WILDCARD.search(name) else folded(name) for name in names]
    segments = [] if "/" in text.rstrip("/") else [_ANY_DEPTH]
    for name in names:
        if name != _ANY_DEPTH or segments[-1:] != [_ANY_DEPTH]:
            segments.append(name)
    if segments[-1] == _ANY_DEPTH:
        segments.append("*")
    return _Position(order, tuple(segments), negated, text.endswith("/"))


@functools.lru_cache(maxsize=4096)
def _regex(glob: str) -> re.Pattern[str]:
    # fnmatch builds atomic groups, which keep "*a*a*a*b" from taking exponential time.
    return re.compile(fnmatch.translate(_ESCAPE_OR_SET.sub(_for_fnmatch, glob)))


def _for_fnmatch(match: re.Match[str]) -> str:
    if escaped := match[1]:
        return f"[{escaped}]" if escaped in "*?[" else escaped
    members = re.sub(r"\[:(\w+):\]", lambda named: _NAMED_SETS.get(named[1], ""), match[0])
    return re.sub(r"\\(.)", r"\1", re.sub(r"^\[\^", "[!", members))
