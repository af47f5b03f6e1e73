"""Finds what might be a command in a caller's text, for deny rules to look at."""

import re
from collections.abc import Iterable, Sequence

Words = tuple[str, ...]

_SEPARATORS = re.compile(r"[;&|()`{}\r\n]")
_BETWEEN_WORDS = re.compile(r"[\s<>,\[\]]+")
_QUOTING = re.compile(r"""\\\n|\$(?=["'])|["'\\^]""")


def mentions(argv: Sequence[str], texts: Iterable[str] = ()) -> tuple[Words, ...]:
    """`argv` itself, and each argument and text read as if a shell were to run it.

    Quotes are dropped, not parsed: what is quoted may well be handed to another shell.
    """
    found = [tuple(argv)]
    for text in (*argv[1:], *texts):
        # A backslash quotes in one shell, and separates folders in another.
        for reading in {text, text.replace("\\", "/")}:
            for line in _SEPARATORS.split(_QUOTING.sub("", reading)):
                found.append(tuple(filter(None, _BETWEEN_WORDS.split(line))))
    return tuple(sorted(set(filter(None, found))))
