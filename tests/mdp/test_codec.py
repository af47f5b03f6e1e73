import json

from hypothesis import given
from hypothesis import strategies as st

from deskgate.errors import CallError
from deskgate.mdp import codec, messages
from tests.support.mdp_grammar import check_message

any_text = st.text(st.characters(exclude_categories=()) | st.just("\ud800"), max_size=8)


def json_values(text):
    return st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | text,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(text, inner, max_size=3),
        max_leaves=6,
    )


CALL = {"type": "callClient", "requestId": "r", "clientId": "c", "method": "GET", "path": "/a"}


@given(json_values(st.text(max_size=8)))
def test_a_call_survives_the_round_trip(body):
    call = messages.CallClient("r", "c", "POST", "/a", body=body)
    assert codec.decode(codec.encode(call).decode()) == call


@given(
    st.sampled_from(["type", "clientId", "method", "path", "query", "body", "headers", "auth"]),
    json_values(any_text),
)
def test_a_call_with_any_field_is_understood_or_can_be_answered(field, value):
    frame = json.dumps({**CALL, field: value})
    try:
        assert codec.decode(frame).request_id == "r"
    except CallError as error:
        assert codec.request_id_in(frame) == "r"
        check_message(json.loads(codec.encode_error("r", error)))


@given(st.integers(0, 90), st.integers(0, 90), any_text)
def test_a_damaged_frame_raises_nothing_but_a_call_error(start, end, patch):
    whole = json.dumps(CALL)
    frame = whole[:start] + patch + whole[end:]
    try:
        assert isinstance(codec.decode(frame), messages.CallClient)
    except CallError as error:
        check_message(json.loads(codec.encode_error(codec.request_id_in(frame) or "r", error)))


def test_an_id_inside_the_body_is_not_answered():
    assert codec.request_id_in('{"body": {"requestId": "other"}}') is None
