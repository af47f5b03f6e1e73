"""Takes from a JSON schema what a form needs. What is malformed counts as not said."""

from typing import Any, NamedTuple, TypeVar

Schema = dict[str, Any]
T = TypeVar("T")

MOST_FIELDS = 60
_MOST_OPTIONS = 200
_MOST_NAMES_IN_EXAMPLE = 8
_DEEPEST = 4  # references may go round in a circle
_TYPES = ("string", "integer", "number", "boolean", "array", "object")


class Property(NamedTuple):
    name: str
    type: str | None  # None if it takes several, or does not say
    example: object
    required: bool = False
    description: str = ""
    default: object = None
    options: tuple[object, ...] = ()


def properties_of(schema: Schema) -> tuple[list[Property], bool]:
    """The properties, and whether they are all that a call may need."""
    root = _plain(schema, schema)
    declared, required = _part(root, "properties", dict), set(_required(root))
    names = sorted(declared, key=lambda name: name not in required)[:MOST_FIELDS]
    found = [_property(name, declared[name], name in required, schema) for name in names]
    is_open = any(root.get(key) for key in ("additionalProperties", "allOf", "anyOf", "oneOf"))
    is_unsaid = bool(schema) and "properties" not in root
    return found, not (is_open or is_unsaid) and required | declared.keys() == set(names)


def _property(name: str, written: object, required: bool, root: Schema) -> Property:
    schema = _plain(written, root)
    options = [True, False] if _type(schema) == "boolean" else _part(schema, "enum", list)
    return Property(
        name,
        _type(schema),
        _example(schema, root),
        required,
        _part(schema, "description", str),
        schema.get("default"),
        tuple(options) if len(options) <= _MOST_OPTIONS else (),
    )


def _plain(written: object, root: Schema) -> Schema:
    """With a reference followed, and "this or null" as this."""
    schema = dict(written) if isinstance(written, dict) else {}
    for _ in range(_DEEPEST):
        if reference := _part(schema, "$ref", str):
            del schema["$ref"]
            target = root
            for key in reference.split("/")[1:]:
                target = _part(target, key, dict)
            schema = target | schema
        for key in ("allOf", "anyOf", "oneOf"):
            choices = [each for each in _part(schema, key, list) if each != {"type": "null"}]
            if len(choices) == 1 and isinstance(choices[0], dict):
                del schema[key]
                schema = choices[0] | schema
    return schema


def _type(schema: Schema) -> str | None:
    written = _part(schema, "type", list) or [schema.get("type")]
    types = [each for each in _TYPES if each in written]
    return types[0] if len(types) == 1 else None


def _example(schema: Schema, root: Schema, depth: int = 0) -> object:
    match _type(schema):
        case "array" if depth < _DEEPEST:
            return [_example(_plain(schema.get("items"), root), root, depth + 1)]
        case "object":
            return dict.fromkeys(_required(schema)[:_MOST_NAMES_IN_EXAMPLE] or ["name"], "…")
        case "integer" | "number":
            return 0
    return "…"


def _required(schema: Schema) -> list[str]:
    return [each for each in _part(schema, "required", list) if isinstance(each, str)]


def _part(schema: Schema, key: str, kind: type[T]) -> T:
    return value if isinstance(value := schema.get(key), kind) else kind()
