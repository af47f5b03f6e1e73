"""Rewrites anyone's JSON Schema in the subset that every MCP host accepts.

The result only guides the model: whoever wrote the schema still checks the arguments. So what the
subset cannot say is narrowed to one of its forms, or moved into a description.
"""

import re
from typing import Any
from urllib.parse import unquote

from deskgate.as_json import json_size, json_text

Schema = dict[str, Any]

LARGEST_BYTES = 4000
# How deep to go and how much of each description to keep, tried in turn until the schema fits.
_DETAIL = ((8, 1000), (4, 200), (2, 80), (1, 40), (1, 0))
# References can make a few lines stand for billions of nodes.
_MOST_NODES = 250
_REFERENCES_PER_NODE = 32
_MOST_STEPS = 20_000
_LONGEST_CHAIN = 16
_ARGUMENT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_INCOMPLETE = "It has more arguments than are shown here. listPaths has its whole schema."
_TYPES: dict[type, str] = {
    str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object",
}  # fmt: skip
_BOUNDS = {
    "string": ("minLength", "maxLength"),
    "integer": ("minimum", "maximum"),
    "number": ("minimum", "maximum"),
    "array": ("minItems", "maxItems"),
}


def normalised(schema: Schema) -> Schema:
    for depth, words in _DETAIL:
        whole = _Rewriter(schema, words).rewrite(schema, depth, (), "object")
        properties = whole.get("properties", {})
        required = whole.get("required", [])
        names = [name for name in properties if _ARGUMENT_NAME.fullmatch(name)]
        if json_size(root := _root(properties, names, required)) <= LARGEST_BYTES:
            return root
    kept, room = [], LARGEST_BYTES - 200
    for name in sorted(names, key=lambda name: name not in required):
        if (size := json_size({name: properties[name]}) + json_size(name)) <= room:
            kept.append(name)
            room -= size
    return _root(properties, kept, required)


def _root(properties: Schema, names: list[str], required: list[str]) -> Schema:
    root: Schema = {"type": "object", "properties": {name: properties[name] for name in names}}
    if still_required := [name for name in required if name in root["properties"]]:
        root["required"] = still_required
    if len(names) < len(properties):
        root["description"] = _INCOMPLETE
    return root


class _Rewriter:
    def __init__(self, document: Schema, longest_description: int) -> None:
        self._document = document
        self._longest_description = longest_description
        self._nodes = self._references = self._steps = 0

    def rewrite(self, node: object, depth: int, inside: tuple[int, ...], kind: str = "") -> Schema:
        """`inside` has the ids of the `properties` above, by which a recursion shows."""
        self._nodes, self._references = self._nodes + 1, 0
        flat = self._flatten(node, _LONGEST_CHAIN)
        kind = kind or _type_of(flat)
        result: Schema = {"type": kind}
        choices = [each for each in _choices(flat) if _has_type(each, kind)]
        if choices and kind == "string" and json_size(choices) <= 10 * self._longest_description:
            result["enum"], choices = list(dict.fromkeys(choices)), []
        if description := self._describe(flat, choices):
            result["description"] = description
        for name in _BOUNDS.get(kind, ()):
            if _is_bound(name, flat.get(name)):
                result[name] = flat[name]
        default = flat.get("default")
        if (
            _has_type(default, kind)
            and kind not in ("array", "object")
            and json_size(default) < 100
        ):
            result["default"] = default
        if kind == "array":
            items = flat.get("items") or flat.get("prefixItems")
            items = {"anyOf": items} if isinstance(items, list) else items
            result["items"] = self.rewrite(items if depth > -3 else {}, depth - 1, inside)
        elif kind == "object" and depth > 0 and self._nodes < _MOST_NODES:
            result |= self._members(flat, depth, inside)
        return result

    def _members(self, flat: Schema, depth: int, inside: tuple[int, ...]) -> Schema:
        members: Schema = {}
        properties = _part(flat, "properties", dict)
        if properties and id(properties) not in inside:
            members["properties"] = {
                name: self.rewrite(each, depth - 1, (*inside, id(properties)))
                for name, each in properties.items()
                if each is not False
            }
            if required := [name for name in _required(flat) if name in members["properties"]]:
                members["required"] = required
        elif values := _part(flat, "additionalProperties", dict):
            members["additionalProperties"] = self.rewrite(values, depth - 1, inside)
        return members

    def _describe(self, flat: Schema, choices: list[Any]) -> str:
        notes = [
            _part(flat, "description", str),
            f"(one of {json_text(choices)})" if choices else "",
        ]
        notes += [
            f"({name}: {value})"
            for name in ("format", "pattern")
            if (value := _part(flat, name, str))
        ]
        text, room = " ".join(filter(None, notes)), self._longest_description
        return text[: room - 1] + "…" if 0 < room < len(text) else text[:room]

    def _flatten(self, node: object, chain: int) -> Schema:
        """A copy of the node, with its reference followed and its alternatives made one."""
        if not isinstance(node, dict):
            return {}
        self._steps += 1 + len(_part(node, "properties", dict)) + len(_part(node, "enum", list))
        if not chain or self._steps > _MOST_STEPS:
            return dict(node)
        parts = [self._flatten(each, chain - 1) for each in _part(node, "allOf", list)]
        if (reference := _part(node, "$ref", str)) and self._references < _REFERENCES_PER_NODE:
            self._references += 1
            parts.append(self._flatten(self._follow(reference), chain - 1))
        if branches := _part(node, "anyOf", list) or _part(node, "oneOf", list):
            parts.append(_any_of([self._flatten(each, chain - 1) for each in branches]))
        return _all_of([*parts, node])

    def _follow(self, reference: str) -> object:
        """Only within the document: nothing is ever fetched."""
        start, *steps = unquote(reference).split("/")
        node: object = self._document if start == "#" else None
        for step in steps:
            if isinstance(node, list):
                node = {str(index): each for index, each in enumerate(node)}
            name = step.replace("~1", "/").replace("~0", "~")
            node = node.get(name) if isinstance(node, dict) else None
        return node


def _all_of(parts: list[Schema]) -> Schema:
    merged = {key: value for part in parts for key, value in part.items()}
    groups = [group for part in parts if (group := _part(part, "properties", dict))]
    if groups:
        joined = {name: each for group in groups for name, each in group.items()}
        merged["properties"] = joined if len(groups) > 1 else groups[0]
    merged["required"] = [name for part in parts for name in _required(part)]
    return merged


def _any_of(branches: list[Schema]) -> Schema:
    """The branches of the first one's type, as one."""
    branches = [each for each in branches if each.get("type") != "null"]
    if len(branches) < 2:
        return branches[0] if branches else {}
    kind = _type_of(branches[0])
    alike = [each for each in branches if _type_of(each) == kind]
    merged: Schema = {key: alike[0][key] for key in ("description", "items") if key in alike[0]}
    if all(_choices(each) for each in alike):
        merged["enum"] = [choice for each in alike for choice in _choices(each)]
    forms: dict[str, list[object]] = {}
    for each in alike:
        for name, form in _part(each, "properties", dict).items():
            forms.setdefault(name, []).append(form)
    needed = set.intersection(*(set(_required(each)) for each in alike))
    return merged | {
        "type": kind,
        "properties": {name: {"anyOf": each} for name, each in forms.items()},
        "required": [name for name in forms if name in needed],
    }


def _type_of(flat: Schema) -> str:
    """The first that it names, or else what its other keywords suggest."""
    candidates = [
        *(_part(flat, "type", list) or [flat.get("type")]),
        *(_TYPES.get(type(each)) for each in _choices(flat)[:1]),
        "object" if flat.get("properties") or flat.get("additionalProperties") else None,
        "array" if "items" in flat or "prefixItems" in flat else None,
        _TYPES.get(type(flat.get("default"))),
    ]
    return next((str(each) for each in candidates if each in _TYPES.values()), "string")


def _choices(flat: Schema) -> list[Any]:
    choices = [flat["const"]] if "const" in flat else _part(flat, "enum", list)
    return [each for each in choices if each is not None]


def _required(flat: Schema) -> list[str]:
    return list(dict.fromkeys(n for n in _part(flat, "required", list) if isinstance(n, str)))


def _has_type(value: object, kind: str) -> bool:
    return _TYPES.get(type(value)) == kind or (kind == "number" and type(value) is int)


def _is_bound(name: str, value: Any) -> bool:
    if name in ("minimum", "maximum"):
        return _has_type(value, "number") and abs(value) < 2**53
    return type(value) is int and 0 <= value < 2**31


def _part(node: Schema, key: str, kind: type) -> Any:
    """What the keyword holds, or an empty one if that is of the wrong type."""
    return value if isinstance(value := node.get(key), kind) else kind()
