"""GET /files/read"""

import io
import os
import re
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.endpoint import Plan, Result
from deskgate_capabilities.files.arguments import EncodingArgument, PathArgument
from deskgate_capabilities.files.encoding import encoding_of
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.looking import plan_look
from deskgate_capabilities.files.opening import open_file, version_of
from deskgate_capabilities.files.reading import window
from deskgate_capabilities.files.reading.documents import is_document, markdown_of
from deskgate_capabilities.files.reading.window import Opened
from deskgate_capabilities.images import LARGEST_IMAGE_BYTES, fit_image

_IMAGE_START = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a.{,8}[\x00\x80-\xff]|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*"
    rb"|\0\0\x01\0.\0|....ftypavif",
    re.DOTALL,
)


class ReadArguments(CursorArguments, frozen=True, kw_only=True):
    path: PathArgument
    line: Annotated[int, about("First line, from 1.", ge=1)] | None = None
    lines: Annotated[int, about("How many lines.", ge=1)] | None = None
    tail: Annotated[int, about("Only this many last lines.", ge=1)] | None = None
    encoding: EncodingArgument | None = None
    raw: Annotated[bool, about("The bytes, as base64.")] = False


def plan_read(guard: Guard, arguments: ReadArguments) -> Plan:
    if arguments.tail and (arguments.line or arguments.lines):
        raise CallError("invalid", "Pass either `tail`, or `line` and `lines`.")
    if arguments.raw and (arguments.line or arguments.lines or arguments.tail):
        raise CallError("invalid", "`raw` gives bytes, which have no lines. Page it with `cursor`.")
    return plan_look(guard, arguments.path, "read", lambda place: read(place, arguments))


def read(place: Place, arguments: ReadArguments) -> Result:
    with open_file(place) as file:
        status = os.fstat(file.fileno())
        opened = Opened(file, place.label, status.st_size, version_of(status))
        return _content(opened, arguments) | {"size": opened.size, "version": opened.version}


def _content(opened: Opened, arguments: ReadArguments) -> Result:
    if arguments.raw:
        offset = opened.resume(arguments.cursor).offset if arguments.cursor else 0
        return window.read_bytes(opened, offset, arguments.max_bytes)
    start = opened.read(0, 16)
    if arguments.encoding or not start:
        return _text(opened, start, arguments)
    if _IMAGE_START.match(start):
        return {"image": fit_image(opened.read(0, LARGEST_IMAGE_BYTES + 1))}
    if not is_document(opened.label, start):
        return _text(opened, start, arguments)
    markdown = markdown_of(opened)
    page = _text(opened._replace(file=io.BytesIO(markdown), size=len(markdown)), b"", arguments)
    page["converted_to"] = "markdown"
    if not markdown or markdown.isspace():
        page["note"] = "The document holds no text. If it is a scan, it needs OCR."
    return page


def _text(opened: Opened, start: bytes, arguments: ReadArguments) -> Result:
    is_converted = isinstance(opened.file, io.BytesIO)
    encoding = encoding_of(start, "utf-8" if is_converted else arguments.encoding)
    room = arguments.max_bytes
    if arguments.cursor:
        page = window.read_text(opened, encoding, opened.resume(arguments.cursor), room)
    elif arguments.tail:
        page = window.read_tail(opened, encoding, arguments.tail, room)
    else:
        page = window.read_lines(opened, encoding, arguments.line or 1, arguments.lines or 0, room)
    return page if encoding.name == "utf-8" else page | {"encoding": encoding.name}
