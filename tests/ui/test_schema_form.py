import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskgate.errors import DeskgateError
from deskgate_ui.window.schema_form import SchemaForm
from deskgate_ui.window.schema_reading import MOST_FIELDS

KEYS = st.sampled_from(
    ["type", "properties", "required", "enum", "items", "default", "description", "$ref", "anyOf"]
)
WORDS = st.sampled_from(["string", "array", "object", "boolean", "null", "#", "#/items", "type"])
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)
PARTS = st.dictionaries(KEYS, ANYTHING, max_size=4)


@settings(max_examples=150)
@given(PARTS, st.dictionaries(KEYS, PARTS | ANYTHING, max_size=3))
def test_no_schema_breaks_the_form(qapp, root, properties):
    for schema in (root, root | {"properties": properties}):
        assert SchemaForm(schema).arguments() == {}


def test_references_unions_and_untyped_values_are_sent_as_meant(qapp):
    properties = {
        "state": {"anyOf": [{"$ref": "#/$defs/State"}, {"type": "null"}]},
        "title": {"type": ["string", "null"]},
        "id": {"type": ["string", "integer"]},
        "anything": True,
        "tree": {"$ref": "#/$defs/Tree"},
    }
    tree = {"type": "array", "items": {"$ref": "#/$defs/Tree"}}
    form = SchemaForm({"properties": properties, "$defs": {"State": {"enum": [1]}, "Tree": tree}})
    form.fields["state"].setCurrentIndex(1)
    for name, text in {"title": "12", "id": "12", "anything": "two words", "tree": "[[]]"}.items():
        form.fields[name].setText(text)
    wanted = {"state": 1, "title": "12", "id": 12, "anything": "two words", "tree": [[]]}
    assert form.arguments() == wanted
    assert form.others is None


def test_what_has_no_field_can_be_written_as_json(qapp):
    properties = {f"p{number}": {"description": "x" * 10_000} for number in range(2000)}
    form = SchemaForm({"properties": properties, "required": ["p1999"]})
    assert len(form.fields) == MOST_FIELDS and "p1999" in form.fields
    form.others.setPlainText('{"p1000": 1}')
    assert form.arguments() == {"p1000": 1}
    form.others.setPlainText("[]")
    with pytest.raises(DeskgateError, match="one JSON object"):
        form.arguments()
