"""Finds the lines of one file that match, in linear time and bounded memory."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from deskgate.errors import CallError
from deskgate.gate.endpoint import Result
from deskgate.text import shortened
from deskgate_capabilities.files.encoding import encoding_of
from deskgate_capabilities.files.opening import CHUNK_BYTES

LONGEST_LINE_BYTES = 16 * 1024 * 1024
_FIRST_BYTES = 32 * 1024  # most files fit, and a larger buffer costs each of them time
_SHOWN_BYTES = 500
_MARK_STARTS = (b"\xef", b"\xff", b"\xfe")


class UnsearchableError(Exception):
    """Its one argument is the cause, as `skipped` names it."""


class Matcher:
    def __init__(
        self, pattern: str, *, regex: bool, ignore_case: bool, context: int, encoding: str | None
    ) -> None:
        if "\n" in pattern:
            raise CallError("invalid", "A pattern matches within one line. Search for one of them.")
        encoding_of(b"", encoding)
        self._context = context
        self._encoding = encoding
        self._anchors_at_end = regex and "$" in pattern
        # Such a pattern would miss in a file of another encoding, and nobody would know.
        self._needs_valid_text = not pattern.isascii()
        self._find = _finder(pattern.encode(), regex, ignore_case)

    def matches(self, descriptor: int) -> Iterable[Result]:
        """Each with `line` and `text`. Raises UnsearchableError, perhaps after some of them."""
        first = os.read(descriptor, _FIRST_BYTES)
        if self._encoding or first.startswith(_MARK_STARTS):
            return self._in_blocks(_whole_lines(self._as_utf8(first, _rest_of(descriptor))))
        if b"\0" in first:
            raise UnsearchableError("binary")
        if (
            len(first) < _FIRST_BYTES
            and not (self._anchors_at_end or self._needs_valid_text)
            and self._find(first, 0) < 0
        ):
            return ()  # most files end here
        return self._in_blocks(_whole_lines(itertools.chain([first], _rest_of(descriptor))))

    def _as_utf8(self, first: bytes, rest: Iterator[bytes]) -> Iterator[bytes]:
        encoding = encoding_of(first, self._encoding)
        chunks = itertools.chain([first[len(encoding.mark) :]], rest)
        decoder = encoding.codec.incrementaldecoder("strict")
        try:
            for chunk in itertools.chain(chunks, [b""]):
                text = decoder.decode(chunk, final=not chunk)
                if "\0" in text:
                    raise UnsearchableError("binary")
                yield text.encode()
        except UnicodeError:
            raise UnsearchableError("binary" if b"\0" in first else "other_encoding") from None

    def _in_blocks(self, blocks: Iterator[bytes]) -> Iterator[Result]:
        import stringzilla

        line, context = 1, self._context
        earlier: list[bytes] = []  # the last lines of the blocks before
        unfinished: deque[Result] = deque()  # matches that still lack lines after them
        is_valid = True
        for block in blocks:
            if self._anchors_at_end:
                block = block.replace(b"\r\n", b"\n")
            is_valid = is_valid and not (self._needs_valid_text and _is_invalid(block))
            for match in unfinished:
                match["after"] += map(_shown, _lines_from(block, 0, context - len(match["after"])))
            counted = position = 0
            while position < len(block) and 0 <= (at := self._find(block, position)) < len(block):
                start, position = block.rfind(b"\n", 0, at) + 1, block.index(b"\n", at) + 1
                line += stringzilla.count(block, b"\n", counted, start)
                counted = start
                match = {"line": line, "text": _shown(block[start : position - 1], at - start)}
                if context:
                    before = (earlier + _lines_before(block, start, context))[-context:]
                    match["before"] = [*map(_shown, before)]
                    match["after"] = [*map(_shown, _lines_from(block, position, context))]
                unfinished.append(match)
                yield from _finished(unfinished, context)
            yield from _finished(unfinished, context)
            line += stringzilla.count(block, b"\n", counted)
            if context:
                earlier = (earlier + _lines_before(block, len(block), context))[-context:]
        yield from unfinished
        if not is_valid:
            raise UnsearchableError("other_encoding")


def _finder(pattern: bytes, regex: bool, ignore_case: bool) -> Callable[[bytes, int], int]:
    """A function from a text and a position to the start of the next match, or -1."""
    import stringzilla

    if not (regex or ignore_case):
        return lambda text, position: stringzilla.find(text, pattern, position)
    import re2

    options = re2.Options()
    options.literal, options.case_sensitive = not regex, not ignore_case
    options.never_nl = options.never_capture = True
    options.log_errors = False
    try:
        re2.compile(pattern, options)  # so that an error quotes the pattern as it was given
        compiled = re2.compile(b"(?m)" + pattern if regex else pattern, options)
    except re2.error as error:
        cause = shortened(os.fsdecode(error.args[0]))
        raise CallError(
            "invalid",
            f"The pattern is not a regular expression that can be used: {cause}. "
            "The syntax is RE2's, which has no lookaround or backreferences.",
        ) from None
    # Most files lack even the text that every match starts with, and that is quicker to look for.
    start = b""
    if b"\\b" not in pattern.lower():  # RE2 works the range out as if nothing came before a match
        with suppress(re2.error):
            lowest, highest = compiled.possiblematchrange(32)
            pairs = itertools.takewhile(
                lambda pair: pair[0] == pair[1], zip(lowest, highest, strict=False)
            )
            start = bytes(byte for byte, _ in pairs)

    def find(text: bytes, position: int) -> int:
        if start and (position := stringzilla.find(text, start, position)) < 0:
            return -1
        return match.start() if (match := compiled.search(text, position)) else -1

    return find


def _rest_of(descriptor: int) -> Iterator[bytes]:
    return iter(lambda: os.read(descriptor, CHUNK_BYTES), b"")


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Blocks that each end with a newline."""
    unended = bytearray()
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join((unended, memoryview(chunk)[:end]))
            unended.clear()
        unended += chunk[end:]
        if len(unended) > LONGEST_LINE_BYTES:
            raise UnsearchableError("line_too_long")
    if unended:
        yield bytes(unended + b"\n")


def _finished(matches: deque[Result], context: int) -> Iterator[Result]:
    while matches and len(matches[0].get("after", ())) == context:
        yield matches.popleft()


def _lines_from(block: bytes, start: int, count: int) -> list[bytes]:
    lines: list[bytes] = []
    while len(lines) < count and (end := block.find(b"\n", start)) >= 0:
        lines.append(block[start : min(end, start + 2 * _SHOWN_BYTES)])
        start = end + 1
    return lines


def _lines_before(block: bytes, end: int, count: int) -> list[bytes]:
    lines: list[bytes] = []
    while len(lines) < count and end:
        start = block.rfind(b"\n", 0, end - 1) + 1
        lines.insert(0, block[start : min(end - 1, start + 2 * _SHOWN_BYTES)])
        end = start
    return lines


def _shown(line: bytes, around: int = 0) -> str:
    """A line, or the part of a long one that holds the match. Invalid bytes become escapes."""
    line = line.removesuffix(b"\r")
    start = max(0, around - _SHOWN_BYTES // 4) if len(line) > _SHOWN_BYTES else 0
    start, end = _character_start(line, start), _character_start(line, start + _SHOWN_BYTES)
    text = line[start:end].decode(errors="backslashreplace")
    return f"{'…' * (start > 0)}{text}{'…' * (end < len(line))}"


def _character_start(line: bytes, at: int) -> int:
    for start in range(at, max(at - 4, 0), -1):
        if start >= len(line) or line[start] & 0xC0 != 0x80:
            return start
    return at


def _is_invalid(block: bytes) -> bool:
    try:
        block.decode()
    except UnicodeDecodeError:
        return True
    return False
