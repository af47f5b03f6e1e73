import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from deskgate.catalog import Descriptor
from deskgate.hub.mcp_schemas import normalised
from deskgate.hub.mcp_shapes import named

TYPES = ["string", "integer", "number", "boolean", "array", "object"]
KEYWORDS = {
    *("type", "description", "enum", "default", "items", "properties", "required"),
    *("additionalProperties", "minimum", "maximum", "minLength", "maxLength"),
    *("minItems", "maxItems"),
}
NAMES = st.sampled_from(["a", "b", "type", "$ref", "properties", "名"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | NAMES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=2),
    max_leaves=3,
)
REFERENCES = ["#", "#/$defs/a", "#/$defs/b", "#/properties/a", "#/anyOf/0", "#/x", "other.json"]


def nodes(inner):
    by_name, several = st.dictionaries(NAMES, inner, max_size=3), st.lists(inner, max_size=3)
    values = {
        "type": st.sampled_from([*TYPES, "null"]) | st.lists(st.sampled_from([*TYPES, "null"])),
        "$ref": st.sampled_from(REFERENCES),
        "description": st.sampled_from(["Short.", "é" * 3000]),
        "required": st.lists(NAMES),
        "items": inner | several,
        "additionalProperties": inner,
        **dict.fromkeys(["properties", "$defs"], by_name),
        **dict.fromkeys(["anyOf", "oneOf", "allOf", "prefixItems"], several),
        **dict.fromkeys(["enum", "const", "default", "minimum", "maxLength", "format"], JUNK),
    }
    pairs = st.one_of([st.tuples(st.just(key), each | each | JUNK) for key, each in values.items()])
    return st.lists(pairs, max_size=4).map(dict)


NODES = st.recursive(st.sampled_from(REFERENCES).map(lambda to: {"$ref": to}), nodes, max_leaves=12)
SCHEMAS = NODES | st.fixed_dictionaries(
    dict.fromkeys(["properties", "$defs"], st.fixed_dictionaries({"a": NODES, "b": NODES}))
)


def check_node(node):
    assert node["type"] in TYPES
    assert node.keys() <= KEYWORDS
    assert ("items" in node) == (node["type"] == "array")
    if "enum" in node:
        assert node["type"] == "string" and all(isinstance(each, str) for each in node["enum"])
    assert set(node.get("required", ())) <= node.get("properties", {}).keys()
    inner = [node[key] for key in ("items", "additionalProperties") if key in node]
    for each in (*inner, *node.get("properties", {}).values()):
        check_node(each)


def checked(schema):
    before = json.dumps(schema)
    result = normalised(schema)
    assert json.dumps(schema) == before
    assert result["type"] == "object"
    assert len(json.dumps(result, separators=(",", ":"), ensure_ascii=False).encode()) < 4096
    check_node(result)
    return result


@given(SCHEMAS)
@settings(max_examples=150)
def test_any_schema_becomes_one_that_every_host_accepts(schema):
    Draft202012Validator.check_schema(checked(schema))


STRING = {"type": "string"}


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ({"type": ["null", "integer"], "minimum": 1}, {"type": "integer", "minimum": 1}),
        (
            {"anyOf": [{"type": "null"}, STRING], "default": None, "description": "Who."},
            {"type": "string", "description": "Who."},
        ),
        ({"oneOf": [{"const": "a"}, {"const": "b"}]}, {"type": "string", "enum": ["a", "b"]}),
        ({"enum": [1, 2]}, {"type": "integer", "description": "(one of [1,2])"}),
        ({"type": "array"}, {"type": "array", "items": STRING}),
        ({"type": "string", "format": "uri"}, {"type": "string", "description": "(format: uri)"}),
        ({"$ref": "#/$defs/a~1b"}, {"type": "boolean"}),
        (
            {
                "allOf": [
                    {"properties": {"a": STRING}},
                    {"properties": {"b": {}}, "required": ["b"]},
                ]
            },
            {"type": "object", "properties": {"a": STRING, "b": STRING}, "required": ["b"]},
        ),
        (
            {
                "oneOf": [
                    {
                        "properties": {"kind": {"const": "x"}, "a": STRING},
                        "required": ["kind", "a"],
                    },
                    {"properties": {"kind": {"const": "y"}}, "required": ["kind"]},
                ]
            },
            {
                "type": "object",
                "properties": {"kind": {"type": "string", "enum": ["x", "y"]}, "a": STRING},
                "required": ["kind"],
            },
        ),
    ],
)
def test_what_a_schema_means_is_kept(written, listed):
    schema = {
        "properties": {"x": written},
        "required": ["x"],
        "$defs": {"a/b": {"type": "boolean"}},
    }
    assert checked(schema) == {"type": "object", "properties": {"x": listed}, "required": ["x"]}


def test_a_recursion_is_shown_once():
    children = {"type": "array", "items": {"$ref": "#/$defs/tree"}}
    tree = {"type": "object", "properties": {"name": STRING, "children": children}}
    listed = checked({"$ref": "#/$defs/tree", "$defs": {"tree": tree}})["properties"]
    assert listed == {"name": STRING, "children": {"type": "array", "items": {"type": "object"}}}


def test_references_that_multiply_end_and_cost_no_later_argument_its_type():
    levels = {
        str(n): {"properties": {name: {"$ref": f"#/$defs/{n + 1}"} for name in "abcdefghij"}}
        for n in range(30)
    }
    knot = {"anyOf": [{"$ref": "#/$defs/knot"}] * 10}
    properties = {name: {"$ref": f"#/$defs/{name}"} for name in ("0", "knot", "count")}
    definitions = levels | {"knot": knot, "count": {"type": "integer"}}
    listed = checked({"properties": properties, "$defs": definitions})["properties"]
    assert (listed["0"]["type"], listed["count"]["type"]) == ("object", "integer")


def test_of_too_many_arguments_the_required_ones_stay():
    properties = {f"argument{n}": {"type": "string", "description": "x" * 99} for n in range(500)}
    listed = checked({"properties": properties, "required": ["argument499"]})
    assert listed["required"] == ["argument499"]
    assert "listPaths" in listed["description"]


SEGMENTS = st.sampled_from(["a", "b", "a-b", "a_b", ".a", "1", "files", "x" * 60, "x" * 61])
ADDRESSES = st.tuples(st.sampled_from(["GET", "POST"]), st.lists(SEGMENTS, min_size=1, max_size=3))


@given(st.lists(ADDRESSES, unique_by=repr))
def test_names_are_valid_distinct_and_independent_of_order(addresses):
    descriptors = [Descriptor("endpoint", "/" + "/".join(path), how) for how, path in addresses]
    names = named(descriptors, taken=["files_a"])
    assert list(names.values()) == descriptors
    assert all(re.fullmatch(r"[a-z_][a-z0-9_]{0,49}", name) for name in names)
    assert "files_a" not in names
    assert named(descriptors[::-1], taken=["files_a"]) == names


def test_a_tool_cannot_take_the_marked_name_of_another():
    twins = [Descriptor("endpoint", path, "POST") for path in ("/mcp/a/b-c", "/mcp/a/b_c")]
    before = named(twins)
    thief = Descriptor("endpoint", f"/{next(iter(before))}", "POST")
    assert before.items() < named([*twins, thief]).items()
