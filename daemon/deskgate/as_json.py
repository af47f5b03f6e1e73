"""A value as it goes over the wire, for whoever shows it or has to make it fit."""

import msgspec


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()


def json_size(value: object) -> int:
    """In bytes."""
    return len(msgspec.json.encode(value))


def indented_json(value: object) -> str:
    return msgspec.json.format(json_text(value))
