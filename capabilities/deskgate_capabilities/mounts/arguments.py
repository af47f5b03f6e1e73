"""Reads a call whose arguments a server defines. The server validates them."""

from typing import Any

import msgspec

from deskgate.catalog import Invocation
from deskgate.gate import paging
from deskgate.gate.arguments import CursorArguments, given_in, parsed, validate
from deskgate_capabilities.mounts.listing import Json

_DEEPEST_REFERENCE = 4


class ForeignArguments(CursorArguments, frozen=True):
    values: Json


def read_arguments(schema: Json, invocation: Invocation) -> ForeignArguments:
    given = given_in(invocation, keep_nulls=True)
    properties = schema.get("properties") or {}
    ours = {}
    if "max_bytes" in given and "max_bytes" not in properties:
        ours["max_bytes"] = given.pop("max_bytes")
    # Even from a tool with a cursor of its own: passing this on would run the call again.
    if paging.is_cursor(given.get("cursor")):
        ours["cursor"] = given.pop("cursor")
    values = {name: _typed(each, properties.get(name), schema) for name, each in given.items()}
    if not ours:
        return ForeignArguments(values)
    return ForeignArguments(values, **msgspec.structs.asdict(validate(CursorArguments, ours)))


def _typed(value: Any, declared: Any, root: Json) -> Any:
    """A query, and some hosts, carry every value as a string."""
    return parsed(value) if isinstance(value, str) and _refuses_text(declared, root) else value


def _refuses_text(schema: Any, root: Json, depth: int = 0) -> bool:
    if not isinstance(schema, dict) or depth > _DEEPEST_REFERENCE:
        return False
    match schema:
        case {"type": str(kind)}:
            return kind != "string"
        case {"type": list(kinds)}:
            return "string" not in kinds
        case {"enum": list(values)}:
            return not any(isinstance(each, str) for each in values)
        case {"anyOf": list(choices)} | {"oneOf": list(choices)} if len(choices) <= 16:
            return all(_refuses_text(each, root, depth + 1) for each in choices)
        case {"$ref": str(reference)} if reference.startswith("#/"):
            target: Any = root
            for step in reference[2:].split("/"):
                target = target.get(step) if isinstance(target, dict) else None
            return _refuses_text(target, root, depth + 1)
    return False
