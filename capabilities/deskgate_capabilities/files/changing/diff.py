"""A unified diff in close to linear time. difflib takes quadratic time on large files."""

import bisect
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from deskgate_capabilities.files.changing.scanning import lines_before, shared_end, shared_start

_CONTEXT = 3
_WINDOW = 100  # lines


class _Difference(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int


def unified_diff(old: str, new: str, label: str) -> str:
    if old == new:
        return ""
    # Only the lines near the change are split and compared.
    start = shared_start(old, new)
    shared = shared_end(old, new, min(len(old), len(new)) - start)
    end = len(old) - shared
    for _ in range(_CONTEXT + 1):
        start = max(old.rfind("\n", 0, start), 0)
        end = old.find("\n", end) + 1 or len(old)
    start += start > 0
    old_lines, new_lines = _lines(old[start:end]), _lines(new[start : end + len(new) - len(old)])
    hunks = _hunks(old_lines, new_lines, lines_before(old, start))
    return "".join([f"--- {label}\n+++ {label}\n", *hunks])


def _lines(text: str) -> list[str]:
    # str.splitlines would also split at form feeds and the like.
    *ended, last = text.split("\n")
    return [line + "\n" for line in ended] + ([last] if last else [])


def _hunks(old: list[str], new: list[str], skipped: int) -> Iterator[str]:
    groups: list[list[_Difference]] = []
    for difference in _differences(old, new):
        if not groups or difference.old_start - groups[-1][-1].old_end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append(difference)
    for group in groups:
        first, last = group[0], group[-1]
        before, after = min(_CONTEXT, first.old_start), min(_CONTEXT, len(old) - last.old_end)
        old_range = _range(skipped + first.old_start - before, skipped + last.old_end + after)
        new_range = _range(skipped + first.new_start - before, skipped + last.new_end + after)
        yield f"@@ -{old_range} +{new_range} @@\n"
        position = first.old_start - before
        for each in group:
            yield from _marked(" ", old[position : each.old_start])
            yield from _marked("-", old[each.old_start : each.old_end])
            yield from _marked("+", new[each.new_start : each.new_end])
            position = each.old_end
        yield from _marked(" ", old[position : position + after])


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line if line[-1] == "\n" else f"{mark}{line}\n\\ No newline at end of file\n"


def _differences(old: list[str], new: list[str]) -> Iterator[_Difference]:
    old_at = new_at = 0
    for old_anchor, new_anchor in [*_anchors(old, new), (len(old), len(new))]:
        if old_at < old_anchor or new_at < new_anchor:
            for a, b, c, d in _between(old[old_at:old_anchor], new[new_at:new_anchor]):
                yield _Difference(old_at + a, old_at + b, new_at + c, new_at + d)
        old_at, new_at = old_anchor + 1, new_anchor + 1


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The most lines that occur once on each side and keep their order, as in patience diff."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_places = {line: at for at, line in enumerate(new) if new_counts[line] == 1}
    pairs = [
        (at, new_places[line])
        for at, line in enumerate(old)
        if old_counts[line] == 1 and line in new_places
    ]
    run_ends: list[int] = []  # the smallest last place in `new` of a rising run of each length
    lengths = []
    for _, place in pairs:
        length = bisect.bisect(run_ends, place)
        run_ends[length : length + 1] = [place]
        lengths.append(length)
    anchors: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(run_ends) - len(anchors) - 1:
            anchors.append(pair)
    return anchors[::-1]


def _between(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """Compares a stretch that has no anchors, a small window at a time."""
    a = c = 0
    while a < len(old) or c < len(new):
        if a < len(old) and c < len(new) and old[a] == new[c]:
            a, c = a + 1, c + 1
            continue
        b, d = _next_agreement(old[a : a + _WINDOW], new[c : c + _WINDOW])
        yield a, a + b, c, c + d
        a, c = a + b, c + d


def _next_agreement(old: list[str], new: list[str]) -> tuple[int, int]:
    """The nearest pair of equal lines, or else the ends."""
    best = (len(old), len(new))
    for at, line in enumerate(old):
        if at >= sum(best):
            break
        if line in new and at + (place := new.index(line)) < sum(best):
            best = (at, place)
    return best
