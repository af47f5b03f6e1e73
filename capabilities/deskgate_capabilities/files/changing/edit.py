"""POST /files/edit"""

import functools
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import PagedArguments, about
from deskgate.gate.endpoint import Preview
from deskgate.text import byte_size
from deskgate_capabilities.files.arguments import EncodingArgument, PathArgument, VersionArgument
from deskgate_capabilities.files.changing.content import (
    check_not_document,
    check_rewritable,
    check_version,
    new_version,
)
from deskgate_capabilities.files.changing.diff import unified_diff
from deskgate_capabilities.files.changing.draft import Draft, Work
from deskgate_capabilities.files.changing.replace import LARGEST_TEXT_BYTES, Edit, apply_edit
from deskgate_capabilities.files.encoding import TextEncoding, encoding_of
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.opening import open_file
from deskgate_capabilities.files.undo.record import Material, Step


class EditArguments(PagedArguments, frozen=True, kw_only=True):
    path: PathArgument
    edits: Annotated[tuple[Edit, ...], about("Applied in order.", min_length=1, max_length=1000)]
    encoding: EncodingArgument | None = None
    dry_run: Annotated[bool, about("Only return the diff.")] = False
    if_version: VersionArgument | None = None


def work_out_edit(draft: Draft, arguments: EditArguments) -> Work:
    place = draft.existing(arguments.path)
    draft.summary = f"{'try out an edit of' if arguments.dry_run else 'edit'} {place.label}"
    draft.need(place, "files.read")
    if not arguments.dry_run:
        draft.need(place, "files.write")
    status = draft.status(place)
    if status is None:
        raise CallError("not_found", f"{place.label} does not exist. Create it with /files/write.")
    check_version(place, status, arguments.if_version)
    check_rewritable(place, status)
    if status.st_size > LARGEST_TEXT_BYTES:
        limit = byte_size(LARGEST_TEXT_BYTES)
        raise CallError("too_large", f"{place.label} is over {limit}, the most that can be edited.")
    encoding, before = _text_of(place, arguments.encoding)
    after = before
    for number, edit in enumerate(arguments.edits, start=1):
        after = apply_edit(after, edit, f"Edit {number} of {place.label}")
        encoding.encode(edit.new)  # the rest of the text came from this encoding
    diff = functools.cache(lambda: unified_diff(before, after, place.label))
    changes = after != before and not arguments.dry_run
    if changes:
        draft.keep(place, status.st_size)
    return Work(
        [Step(kind="rewrite", path=place.path)] if changes else [],
        lambda: Preview("diff", diff()),
        Material(encoding.file_of(after)),
        lambda: {"diff": diff(), **new_version(place)},
    )


def _text_of(place: Place, label: str | None) -> tuple[TextEncoding, str]:
    with open_file(place) as file:
        content = file.readall()
    check_not_document(place, content, label)
    encoding = encoding_of(content, label)
    content = content[len(encoding.mark) :]
    text, _ = encoding.decode(content, place.label)
    # Some older encodings have two ways to write a character, and would come back with the other.
    if not encoding.name.startswith("utf-") and encoding.encode(text) != content:
        raise CallError(
            "encoding",
            f"Saving {place.label} as {encoding.name} would change bytes that no edit asks for. "
            "Read it with `raw` and write it with `base64`.",
        )
    return encoding, text
