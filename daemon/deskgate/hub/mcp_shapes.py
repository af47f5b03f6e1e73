"""The catalog and its results, in MCP's terms."""

from typing import Any

import mcp_types as types
import msgspec

from deskgate import limits
from deskgate.catalog import Descriptor
from deskgate.errors import CallError

SKILL_SCHEME = "deskgate://"


def name_of(descriptor: Descriptor) -> str:
    """`/files/read-many` is `files_read_many`, and `/files/review/prompt.md` `files_review`."""
    path = descriptor.path.removesuffix("/prompt.md")
    return path[1:].replace("/", "_").replace("-", "_")


def tool(descriptor: Descriptor, destructive: bool) -> types.Tool:
    return types.Tool(
        name=name_of(descriptor),
        description=descriptor.description,
        input_schema=descriptor.input_schema or {"type": "object"},
        annotations=types.ToolAnnotations(read_only_hint=True)
        if descriptor.method == "GET"
        else types.ToolAnnotations(read_only_hint=False, destructive_hint=destructive),
    )


def resource(descriptor: Descriptor) -> types.Resource:
    return types.Resource(
        uri=SKILL_SCHEME + descriptor.path,
        name=descriptor.path[1:],
        description=descriptor.description,
        mime_type=descriptor.content_type,
    )


def prompt(descriptor: Descriptor) -> types.Prompt:
    return types.Prompt(name=name_of(descriptor), description=descriptor.description)


def tool_result(result: dict[str, Any]) -> types.CallToolResult:
    """Content blocks only: some hosts show the model nothing else."""
    fields = {name: value for name, value in result.items() if name not in ("text", "image")}
    blocks: list[types.ContentBlock] = [_json_block(fields)]
    if "text" in result:
        _check_fits(result["text"])
        blocks.append(types.TextContent(text=result["text"]))
    if image := result.get("image"):
        blocks.append(types.ImageContent(data=image["base64"], mime_type=image["mime_type"]))
    return types.CallToolResult(content=blocks)


def tool_error(error: CallError) -> types.CallToolResult:
    return types.CallToolResult(content=[_json_block(error.to_json())], is_error=True)


def _json_block(value: Any) -> types.TextContent:
    return types.TextContent(text=msgspec.json.encode(value).decode())


def _check_fits(text: str) -> None:
    # Escaping can make a character six bytes long.
    room = limits.MESSAGE_BYTES - 64 * 1024
    if len(text) * 6 > room and len(msgspec.json.encode(text)) > room:
        raise CallError("too_large", "The result is over 16 MB as JSON. Pass a smaller max_bytes.")
