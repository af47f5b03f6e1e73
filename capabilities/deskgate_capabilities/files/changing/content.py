"""What writing, editing, copying and undoing share when they replace a file's content."""

import os
import stat
from collections.abc import Iterable

from deskgate.errors import CallError
from deskgate.gate.endpoint import Preview, Result
from deskgate.text import byte_size
from deskgate_capabilities.files.changing.diff import unified_diff
from deskgate_capabilities.files.encoding import encoding_of
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.opening import status_of, version_of
from deskgate_capabilities.files.reading.documents import is_document
from deskgate_capabilities.files.system import kind_of

_LARGEST_DIFF_BYTES = 32 * 1024 * 1024


def check_rewritable(place: Place, status: os.stat_result) -> None:
    if (kind := kind_of(status)) != "file":
        what = {"directory": "a directory", "link": "a loop of links"}.get(kind, "a special file")
        raise CallError("invalid", f"{place.label} is {what}, not a regular file.")
    if not status.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
        raise CallError("denied", f"{place.label} is marked read-only. Ask the person about it.")


def check_not_document(place: Place, start: bytes, encoding: str | None) -> None:
    """Whoever has read a document as Markdown may think that it can be saved that way."""
    if start and not encoding and is_document(place.name, start):
        raise CallError(
            "invalid",
            f"{place.label} is a document, which text would ruin. Write to another file, or pass "
            "`base64` for new bytes, or `encoding` if it is plain text.",
        )


def check_version(place: Place, status: os.stat_result | None, expected: str | None) -> None:
    if expected and expected != (status and version_of(status)):
        message = f"{place.label} has changed since version {expected[:40]}. Read it again."
        raise CallError("conflict", message)


def new_version(place: Place) -> Result:
    status = status_of(place.path)
    return {"version": version_of(status)} if status else {}


def content_preview(
    place: Place, old: Iterable[bytes], new: Iterable[bytes], encoding: str | None = None
) -> Preview:
    """A diff. Bytes that are not text show as escapes, so that binary cannot hide a script."""
    sides = [_start_of(old), _start_of(new)]
    if any(len(side) > _LARGEST_DIFF_BYTES for side in sides):
        limit = byte_size(_LARGEST_DIFF_BYTES)
        start = _readable(sides[1][:_LARGEST_DIFF_BYTES], encoding)
        return Preview("text", f"Over {limit}, too large to compare. The new content:\n\n{start}")
    before, after = (_readable(side, encoding) for side in sides)
    if diff := unified_diff(before, after, place.label):
        return Preview("diff", diff)
    if sides[0] != sides[1]:
        return Preview("text", "The text stays the same, and its encoding changes.")
    return Preview("text", "The content stays the same." if after else "An empty file.")


def _start_of(chunks: Iterable[bytes]) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > _LARGEST_DIFF_BYTES:
            break
    return bytes(content)


def _readable(content: bytes, label: str | None) -> str:
    encoding = encoding_of(content, label)
    return encoding.codec.decode(content[len(encoding.mark) :], "backslashreplace")[0]
