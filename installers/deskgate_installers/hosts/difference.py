"""Shows a change to a host's file with little around it: its neighbours may hold keys."""

from collections.abc import Sequence

_CONTEXT_CHARACTERS = 40


def difference(before: bytes, after: bytes) -> list[str]:
    """The lines that go, after "- ", then those that come, after "+ "."""
    old, new = before.decode().splitlines(), after.decode().splitlines()
    start, end = _common_ends(old, new)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if len(old) == len(new) == 1:  # a file on one line can be many MB
        start, end = (max(0, size - _CONTEXT_CHARACTERS) for size in _common_ends(old[0], new[0]))
        old, new = [_clipped(old[0], start, end)], [_clipped(new[0], start, end)]
    return [f"- {line}" for line in old] + [f"+ {line}" for line in new]


def _clipped(line: str, start: int, end: int) -> str:
    return ("…" if start else "") + line[start : len(line) - end] + ("…" if end else "")


def _common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    start = _common_length(old, new)
    return start, _common_length(old[start:][::-1], new[start:][::-1])


def _common_length(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))
