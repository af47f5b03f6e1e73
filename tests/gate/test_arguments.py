import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.catalog import Invocation
from deskgate.errors import CallError
from deskgate.gate.arguments import given_in, schema_of, validate
from deskgate.locations import Locations
from deskgate_capabilities.builtin import builtin_capabilities
from tests.support.ledger import Append


def read(query=None, body=None):
    return validate(Append, given_in(Invocation("POST", "/a", query or {}, body)))


@pytest.mark.parametrize("text", ["null", "123", '["a"]', "true", ""])
def test_text_stays_text(text):
    assert read({"text": text}).text == text


def test_strings_are_converted_where_the_type_is_not_a_string():
    assert read({"times": "3"}, {"text": "a", "tags": '["a"]', "max_bytes": None}) == Append(
        text="a", times=3, tags=("a",)
    )
    assert read(body='{"text": "a"}') == Append(text="a")


@pytest.mark.parametrize(
    ("query", "body", "says"),
    [
        ({"txet": "a"}, None, 'Did you mean "text"'),
        ({}, None, "text"),
        ({"text": 1}, None, '"text"'),
        ({"text": "a", "times": "many"}, None, '"times"'),
        ({"text": "a", "max_bytes": 10**9}, None, '"max_bytes"'),
        ({"text": "a"}, {"text": "b"}, "differs"),
        ({}, ["a"], "must be an object"),
    ],
)
def test_a_wrong_argument_is_named(query, body, says):
    with pytest.raises(CallError, match=says) as caught:
        read(query, body)
    assert caught.value.reason == "invalid"


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(["text", "times", "tags", "other"]), json_values))
def test_any_input_gives_arguments_or_a_clear_error(body):
    try:
        assert read(body=body).text == body["text"]
    except CallError as error:
        assert error.reason == "invalid"


def test_every_schema_is_one_that_all_hosts_accept(home):
    def check(schema):
        assert isinstance(schema["type"], str)
        assert not {"$ref", "$schema", "anyOf", "oneOf", "allOf"} & set(schema)
        if schema["type"] == "array":
            check(schema["items"])
        for inner in schema.get("properties", {}).values():
            check(inner)

    for capability in builtin_capabilities(Locations.under(home), None):
        for endpoint in capability.endpoints:
            check(schema_of(endpoint.arguments))
            assert len(json.dumps(schema_of(endpoint.arguments))) < 4096
