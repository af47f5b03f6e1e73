"""Finds what might be a command in a caller's text, for deny rules to look at."""

import re
from collections.abc import Iterable, Sequence

Words = tuple[str, ...]

_SEPARATORS = b";&|()`{}\r"
_BETWEEN_WORDS = b"<>,[]"
# On bytes, because a text that is not ASCII is translated many times more slowly.
_AS_WHITESPACE = bytes.maketrans(
    _SEPARATORS + _BETWEEN_WORDS, b"\n" * len(_SEPARATORS) + b" " * len(_BETWEEN_WORDS)
)
_QUOTING_PAIRS = re.compile(rb"""\\\n|\$(?=["'])""")
_QUOTING = b"\"'\\^"


def mentions(argv: Sequence[str], texts: Iterable[str] = ()) -> tuple[Words, ...]:
    """`argv` itself, and each argument and text read as if a shell were to run it.

    Quotes are dropped, not parsed: what is quoted may well be handed to another shell.
    """
    lines: dict[str, None] = {}
    for text in (*argv[1:], *texts):
        # A backslash quotes in one shell, and separates folders in another.
        for reading in dict.fromkeys((text, text.replace("\\", "/"))):
            lines.update(dict.fromkeys(_lines(reading)))
    first_seen: dict[str, str] = {}  # so that a word is held once, however often it comes
    found = (tuple(map(first_seen.setdefault, words, words)) for words in map(str.split, lines))
    return tuple(dict.fromkeys(filter(None, (tuple(argv), *found))))


def _lines(text: str) -> list[str]:
    content = _QUOTING_PAIRS.sub(b"", text.encode(errors="surrogatepass"))
    return content.translate(_AS_WHITESPACE, _QUOTING).decode(errors="surrogatepass").split("\n")
