"""MDP's path grammar: `/files/read`, `/users/:id`, `/files/skill.md`."""

import re

_NAME = r"[a-z0-9][a-z0-9_-]*"
_LEAF = r"/(?:skill|prompt|SKILL|PROMPT)\.md"
_PATTERN = re.compile(rf"(?:/[.:]?{_NAME})*(?:/[.:]?{_NAME}|{_LEAF})")
_VALUE = re.compile(rf"\.?{_NAME}")


def check_pattern(pattern: str) -> None:
    """One bad path makes a server close the connection, so it must never be sent."""
    if not _PATTERN.fullmatch(pattern):
        raise ValueError(
            f"{pattern!r} is not an MDP path. Start with '/' and use segments of lower-case "
            "letters, digits, '_' and '-', or ':name'; the last may be skill.md or prompt.md."
        )


def match(pattern: str, path: str) -> dict[str, str] | None:
    """The values of the pattern's `:params` in `path`, or None if it does not match."""
    wanted, given = pattern.split("/"), path.split("/")
    if len(wanted) != len(given):
        return None
    params = {}
    for segment, value in zip(wanted, given, strict=True):
        if segment.startswith(":"):
            if not _VALUE.fullmatch(value):
                return None
            params[segment[1:]] = value
        elif segment != value:
            return None
    return params


def precedence(pattern: str) -> list[bool]:
    """A sort key: among matching patterns, the one with a literal segment earliest wins."""
    return [segment.startswith(":") for segment in pattern.split("/")]
