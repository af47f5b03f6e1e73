"""The catalog and its results, in MCP's terms."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal

import mcp_types as types
import msgspec
from pydantic import TypeAdapter, ValidationError

from deskgate import limits
from deskgate.as_json import json_size, json_text
from deskgate.catalog import Descriptor
from deskgate.errors import CallError
from deskgate.gate.effects import fingerprint_of

SKILL_SCHEME = "deskgate://"
LONGEST_NAME = 50

_DIGEST_LENGTH = 10
_ROOM_BYTES = limits.MESSAGE_BYTES - 64 * 1024
_BLOCK: TypeAdapter[types.ContentBlock] = TypeAdapter(types.ContentBlock)

_Split = tuple[dict[str, Any], list[types.ContentBlock]]


class _Place(msgspec.Struct):
    """An entry of a result's `layout`."""

    field: Literal["text", "image", "content"] = msgspec.field(name="in")
    characters: Annotated[int, msgspec.Meta(ge=0)] = 0
    annotations: dict[str, Any] | None = None


def name_of(descriptor: Descriptor) -> str:
    """`/files/read-many` is `files_read_many`, and `/files/review/prompt.md` `files_review`."""
    path = descriptor.path
    if descriptor.type == "prompt":
        path = path.rpartition("/")[0] or "/prompt"
    name = re.sub(r"\W", "_", path[1:])
    return f"_{name}" if name[0].isdigit() else name


def named(descriptors: Sequence[Descriptor], taken: Collection[str] = ()) -> dict[str, Descriptor]:
    """A name that is too long, or that two would share, ends in a digest of its address.

    Order plays no part, so the same catalog always gives the same names.
    """
    plain = [name_of(each) for each in descriptors]
    marked = [
        f"{name[: LONGEST_NAME - _DIGEST_LENGTH - 1]}_"
        + fingerprint_of([each.method, each.path])[:_DIGEST_LENGTH]
        for name, each in zip(plain, descriptors, strict=True)
    ]
    claims = Counter([*plain, *marked, *taken])
    return {
        name if claims[name] == 1 and len(name) <= LONGEST_NAME else other: each
        for name, other, each in zip(plain, marked, descriptors, strict=True)
    }


def tool(name: str, descriptor: Descriptor, destructive: bool) -> types.Tool:
    return types.Tool(
        name=name,
        description=descriptor.description,
        input_schema=descriptor.input_schema or {"type": "object"},
        annotations=types.ToolAnnotations(read_only_hint=True)
        if descriptor.method == "GET"
        else types.ToolAnnotations(read_only_hint=False, destructive_hint=destructive),
    )


def resource(uri: str, descriptor: Descriptor) -> types.Resource:
    return types.Resource(
        uri=uri,
        name=descriptor.path[1:],
        description=descriptor.description,
        mime_type=descriptor.content_type,
    )


def prompt(name: str, descriptor: Descriptor) -> types.Prompt:
    schema = descriptor.input_schema or {}
    arguments = [
        types.PromptArgument(
            name=argument,
            description=about.get("description"),
            required=argument in schema.get("required", ()),
        )
        for argument, about in schema.get("properties", {}).items()
    ]
    return types.Prompt(name=name, description=descriptor.description, arguments=arguments or None)


def prompt_result(result: dict[str, Any]) -> types.GetPromptResult:
    messages = [
        types.PromptMessage(role=each["role"], content=_block(each["content"]))
        for each in result["messages"]
    ]
    return types.GetPromptResult(description=result.get("description"), messages=messages)


def tool_result(result: dict[str, Any]) -> types.CallToolResult:
    """Content blocks only: some hosts show the model nothing else."""
    fields, blocks = _laid_out(result) or _media(result)
    if isinstance(fields.get("text"), str):
        blocks.insert(0, _text_block(fields.pop("text")))
    return json_result(fields, blocks)


def split_media(result: dict[str, Any]) -> _Split:
    """A result's other fields, and its `image` and `content` as blocks.

    Text that has a place among those goes with them.
    """
    if ("image" in result or "content" in result) and (split := _laid_out(result)):
        return split
    return _media(result)


def _media(result: dict[str, Any]) -> _Split:
    fields = dict(result)
    blocks: list[types.ContentBlock] = []
    match result.get("image"):
        case {"base64": str(data), "mime_type": str(mime_type)}:
            del fields["image"]
            blocks.append(types.ImageContent(data=data, mime_type=mime_type))
    match result.get("content"):
        case [{"type": str()}, *_]:
            blocks += map(_block, fields.pop("content"))
    return fields, blocks


def _laid_out(result: dict[str, Any]) -> _Split | None:
    """A mount's blocks as it sent them. None unless `layout` fits what is on this page."""
    if "layout" not in result:
        return None
    fields, media = _media(result)
    try:
        places = msgspec.convert(fields["layout"], list[_Place])
        text = msgspec.convert(fields.pop("text", ""), str)
    except msgspec.ValidationError:
        return None
    has_image = "image" in result and "image" not in fields
    lengths = [each.characters for each in places if each.field == "text"]
    counts = Counter(each.field for each in places)
    wanted = (sum(lengths) + len(lengths[1:]), counts["image"], counts["content"])
    if wanted != (len(text), has_image, len(media) - has_image):
        return None
    starts = itertools.accumulate((length + 1 for length in lengths), initial=0)
    sources: dict[str, Iterator[types.ContentBlock]] = {
        "text": (_text_block(text[at : at + n]) for at, n in zip(starts, lengths, strict=False)),
        "image": iter(media[:has_image]),
        "content": iter(media[has_image:]),
    }
    blocks = [next(sources[each.field]) for each in places]
    for block, place in zip(blocks, places, strict=True):
        with suppress(ValidationError):
            if place.annotations:
                block.annotations = types.Annotations.model_validate(place.annotations)
    if all(each.keys() <= {"in", "characters", "annotations"} for each in fields["layout"]):
        del fields["layout"]  # the blocks say it all
    return fields, blocks


def json_result(
    value: Any, blocks: list[types.ContentBlock] | None = None, *, is_error: bool = False
) -> types.CallToolResult:
    return types.CallToolResult(content=[_json_block(value), *(blocks or ())], is_error=is_error)


def tool_error(error: CallError) -> types.CallToolResult:
    return json_result(error.to_json(), is_error=True)


def _block(content: object) -> types.ContentBlock:
    """One that MCP does not know would fail the whole result, so it goes as JSON text."""
    if isinstance(content, str):
        return _text_block(content)
    try:
        return _BLOCK.validate_python(content)
    except ValidationError:
        return _json_block(content)


def _json_block(value: Any) -> types.TextContent:
    return _text_block(json_text(value))


def _text_block(text: str) -> types.TextContent:
    # Escaping can make a character six bytes long.
    if len(text) * 6 > _ROOM_BYTES and json_size(text) > _ROOM_BYTES:
        raise CallError("too_large", "The result is over 16 MB as JSON. Pass a smaller max_bytes.")
    return types.TextContent(text=text)
