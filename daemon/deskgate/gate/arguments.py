"""An endpoint's typed arguments: how they are read from a call and described to an agent."""

import functools
from contextlib import suppress
from typing import Annotated, Any, TypeVar

import msgspec

from deskgate import limits
from deskgate.catalog import Invocation
from deskgate.errors import CallError
from deskgate.text import shortened, suggestion


def about(description: str, **constraints: Any) -> msgspec.Meta:
    """Describes an argument: `line: Annotated[int, about("From 1.", ge=1)]`."""
    return msgspec.Meta(description=description, **constraints)


class Arguments(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class PagedArguments(Arguments, frozen=True, kw_only=True):
    max_bytes: Annotated[
        int, about("Size at which the result is cut.", ge=4, le=limits.LARGEST_RESULT_BYTES)
    ] = limits.RESULT_BYTES


class CursorArguments(PagedArguments, frozen=True, kw_only=True):
    cursor: Annotated[str, about("The `next` of a cut result, to continue it.")] | None = None


A = TypeVar("A", bound=Arguments)


def given_in(invocation: Invocation, *, keep_nulls: bool = False) -> dict[str, Any]:
    """The call's arguments from its query and body together. A null counts as left out."""
    body = invocation.body
    if isinstance(body, str):
        body = parsed(body) if body else None
    if not isinstance(body, dict | None):
        raise CallError("invalid", "The body must be an object of arguments by name.")
    given = {name: value for name, value in invocation.queries.items() if value is not None}
    for name, value in (body or {}).items():
        if value is not None and given.setdefault(name, value) != value:
            message = f'"{shortened(name)}" differs between the query and the body. Send it once.'
            raise CallError("invalid", message)
    if keep_nulls:
        return dict.fromkeys([*invocation.queries, *(body or {})]) | given
    return given


def validate(kind: type[A], given: dict[str, Any]) -> A:
    properties = schema_of(kind)["properties"]
    values = {}
    for name, value in given.items():
        if name not in properties:
            advice = suggestion(name, properties)
            raise CallError("invalid", f'There is no argument "{shortened(name)}". {advice}')
        # Some hosts send every value as a string. Text stays text, even "null" or "123".
        if isinstance(value, str) and properties[name].get("type") != "string":
            value = parsed(value)
        if value is not None:
            values[name] = value
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        name = place.rstrip("`")
        where = f'The argument "{name}" is wrong' if name else "The arguments are wrong"
        choices = properties.get(name, {}).get("enum")
        advice = f" Use one of: {', '.join(choices)}." if choices else ""
        raise CallError("invalid", f"{where}: {shortened(cause)}.{advice}") from None


@functools.cache
def schema_of(kind: type[Arguments]) -> dict[str, Any]:
    """JSON Schema in the subset that every MCP host accepts: no references, unions or nulls."""
    (root,), definitions = msgspec.json.schema_components([kind], ref_template="{name}")

    def plain(schema: dict[str, Any]) -> dict[str, Any]:
        schema = dict(schema)
        if "anyOf" in schema:
            (only,) = (each for each in schema.pop("anyOf") if each.get("type") != "null")
            schema = only | schema
        if "$ref" in schema:
            definition = dict(definitions[schema.pop("$ref")])
            definition.pop("description", None)  # a docstring, written for programmers
            schema = definition | schema
        if "enum" in schema:
            schema["type"] = "string"
        if "properties" in schema:
            schema["properties"] = {k: plain(each) for k, each in schema["properties"].items()}
        if isinstance(schema.get("items"), dict):
            schema["items"] = plain(schema["items"])
        return {
            key: value
            for key, value in schema.items()
            if key == "properties" or (key != "title" and value not in (None, [], (), {}))
        }

    return plain(root)


def parsed(text: str) -> Any:
    """The value that `text` spells in JSON, or else the text."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(text)
    return text
