"""How a path is described to a server."""

from typing import Any, Literal, get_args

import msgspec

Method = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
METHODS: tuple[Method, ...] = get_args(Method)
PathType = Literal["endpoint", "skill", "prompt"]


# Defaults are omitted because a server takes `null` in an optional field as a protocol error.
class Descriptor(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    type: PathType
    path: str
    method: Method | None = None
    description: str | None = None
    input_schema: dict[str, Any] | None = None
    output_schema: dict[str, Any] | None = None
    content_type: str | None = None


def type_of(path: str) -> PathType:
    """The last segment says what a path is."""
    match path.rpartition("/")[2]:
        case "skill.md" | "SKILL.md":
            return "skill"
        case "prompt.md" | "PROMPT.md":
            return "prompt"
    return "endpoint"


def summary_of(markdown: str) -> str | None:
    """The first paragraph that is not a heading, to describe a skill or prompt."""
    lines: list[str] = []
    for line in map(str.strip, markdown.splitlines()):
        if line and not line.startswith("#"):
            lines.append(line)
        elif lines:
            break
    return " ".join(lines) or None
