"""Turns parsed TOML into the model, naming the exact key of anything that does not fit."""

from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from deskgate.config.model import Section
from deskgate.config.problems import ConfigError, Key
from deskgate.text import suggestion

S = TypeVar("S", bound=Section)

LONGEST_TEXT = 32_000
_DEEPEST = 8

_TOML_WORDS = {
    "`str`": "text in quotes",
    "`str | null`": "text in quotes",
    "`bool`": "true or false",
    "`int`": "a whole number",
    "`float`": "a number",
    "`array`": "a list in [brackets]",
    "`array | null`": "a list in [brackets]",
    "`object`": "a table",
}


def check_bounds(value: Any, key: Key = ()) -> None:
    """First of all, since the other checks compile, walk and quote what they are given."""
    if len(key) > _DEEPEST:
        raise ConfigError("it nests too deeply. Flatten it.", key[:3])
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise ConfigError(f"it is over {LONGEST_TEXT:,} characters long. Shorten it.", key)
    if isinstance(value, int) and value.bit_length() > 64:
        raise ConfigError("the number is too large. Use a smaller one.", key)
    if isinstance(value, dict | list):
        for name, each in value.items() if isinstance(value, dict) else enumerate(value):
            check_bounds(each, (*key, name))


def section(kind: type[S], table: Any, key: Key = ()) -> S:
    fields = {
        field.name: field
        for field in msgspec.structs.fields(kind)
        if not field.name.startswith("resolved_")
    }
    for name in _table(table, key):
        if name not in fields:
            raise ConfigError(f"unknown key. {suggestion(name, fields)}", (*key, name))
    for name, field in fields.items():
        if field.required and name not in table:
            raise ConfigError(f'this key is required. Add {name} = "…".', (*key, name))
    return kind(**{name: _value(fields[name].type, table[name], (*key, name)) for name in table})


def _value(kind: Any, value: Any, key: Key) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if _is_section(kind):
        return section(kind, value, key)
    if origin is dict and _is_section(arguments[1]):
        tables = _table(value, key).items()
        return {name: section(arguments[1], table, (*key, name)) for name, table in tables}
    if origin is tuple and _is_section(arguments[0]):
        if not isinstance(value, list):
            raise ConfigError(f"start each entry with [[{key[-1]}]], in double brackets.", key)
        return tuple(section(arguments[0], each, (*key, at)) for at, each in enumerate(value))
    if origin is Literal and value not in arguments:
        raise ConfigError(f'"{value}" is not a choice. {suggestion(str(value), arguments)}', key)
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        message = str(error).partition(" - at ")[0].replace("Expected", "expected")
        for word, plain in _TOML_WORDS.items():
            message = message.replace(word, plain)
        raise ConfigError(f"{message}.", key) from None


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Section)


def _table(value: Any, key: Key) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ConfigError(
            f"expected a table. Write [{key[0]}] or [{key[0]}.NAME] on a line of its own, "
            "with its keys below.",
            key,
        )
    return value
