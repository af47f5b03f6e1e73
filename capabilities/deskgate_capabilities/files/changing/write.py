"""POST /files/write"""

import base64
import binascii
import codecs
import os
from typing import Annotated, Literal

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.endpoint import Preview
from deskgate.text import byte_size
from deskgate_capabilities.files.arguments import EncodingArgument, PathArgument, VersionArgument
from deskgate_capabilities.files.changing.content import (
    check_not_document,
    check_rewritable,
    check_version,
    content_preview,
    new_version,
)
from deskgate_capabilities.files.changing.draft import Draft, Work
from deskgate_capabilities.files.encoding import TextEncoding, encoding_of
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.opening import open_file
from deskgate_capabilities.files.undo.record import Material, Step
from deskgate_capabilities.files.undo.trees import content_of, create_file

_CHECKED_BYTES = 64 * 1024


class WriteArguments(Arguments, frozen=True, kw_only=True):
    path: PathArgument
    text: str | None = None
    base64: Annotated[str, about("Bytes, in place of `text`.")] | None = None
    mode: Literal["create", "overwrite", "append"] = "create"
    encoding: EncodingArgument | None = None
    if_version: VersionArgument | None = None


def work_out_write(draft: Draft, arguments: WriteArguments) -> Work:
    asked = encoding_of(b"", arguments.encoding)
    content = _content(arguments, asked)
    if arguments.path.endswith(("/", os.sep)):
        raise CallError("invalid", "The path ends like a directory's. Add the file's name.")
    place = draft.guard.resolve(arguments.path)
    verb = {"create": "write", "overwrite": "overwrite", "append": "append to"}[arguments.mode]
    # The same characters are other bytes in another encoding, so the person must hear of it.
    encoding_name = asked.name if arguments.encoding and arguments.text is not None else None
    details = filter(None, (byte_size(len(content)), encoding_name))
    draft.summary = f"{verb} {place.label} ({', '.join(details)})"
    draft.need(place, "files.write")
    status = draft.status(place)
    check_version(place, status, arguments.if_version)
    if status is None:
        draft.check_not_fixed(place)
        # Plain "utf-16" names no byte order, so other programs need the mark to read the file.
        if encoding_name and (arguments.encoding or "").lower() == "utf-16":
            content = codecs.BOM_UTF16_LE + content.removeprefix(codecs.BOM_UTF16_LE)
        return Work(
            [Step(kind="add", path=place.path)],
            lambda: content_preview(place, (), [content], encoding_name),
            Material(build=lambda path: create_file(path, [content])),
            lambda: new_version(place),
        )
    if arguments.mode == "create":
        raise CallError(
            "exists",
            f'{place.label} already exists. Pass mode "overwrite" or "append", or edit it.',
        )
    check_rewritable(place, status)
    appending = arguments.mode == "append"
    if arguments.text is not None:
        encoding = _encoding_in_use(place, arguments)
        content = (b"" if appending else encoding.mark) + _content(arguments, encoding)
        encoding_name = encoding.name
    draft.keep(place, 0 if appending else status.st_size)

    def preview() -> Preview:
        if appending:
            return content_preview(place, (), [content], encoding_name)
        return content_preview(place, content_of(place.path), [content], encoding_name)

    step = Step(kind="rewrite", path=place.path)
    return Work([step], preview, Material([content], appending), lambda: new_version(place))


def _content(arguments: WriteArguments, encoding: TextEncoding) -> bytes:
    if (arguments.text is None) == (arguments.base64 is None):
        raise CallError("invalid", "Pass the content as either `text` or `base64`.")
    if arguments.text is not None:
        # The file's own mark stays, and a second one would be content.
        text = arguments.text.removeprefix("\ufeff") if encoding.mark else arguments.text
        return encoding.encode(text)
    try:
        return base64.b64decode("".join((arguments.base64 or "").split()), validate=True)
    except (binascii.Error, ValueError) as error:
        raise CallError("invalid", f"`base64` is not valid: {error}.") from None


def _encoding_in_use(place: Place, arguments: WriteArguments) -> TextEncoding:
    with open_file(place) as file:
        start = file.read(_CHECKED_BYTES)
    check_not_document(place, start, arguments.encoding)
    encoding = encoding_of(start, arguments.encoding)
    # An append in another encoding than the rest would leave the file readable in none.
    if arguments.mode == "append" and (b"\0" in start or not (arguments.text or "").isascii()):
        try:
            encoding.decode(start[len(encoding.mark) :], place.label, final=False)
        except CallError as error:
            raise CallError(error.reason, error.message) from None  # appending grants no reading
    return encoding
