import json

from hypothesis import given
from hypothesis import strategies as st

from deskgate.errors import CallError
from deskgate.hub import jsonrpc

ids = st.integers(-(2**53), 2**53) | st.text("abc-123", max_size=40)


@given(ids, st.permutations(["jsonrpc", "id", "method", "params"]))
def test_the_id_is_found_at_either_edge_and_never_inside_the_params(request_id, order):
    params = {"id": 7, "text": "x" * 2000, "more": {"id": 8}}
    message = {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}
    line = json.dumps({key: message[key] for key in order}).encode() + b"\n"
    assert jsonrpc.peek_at_edges(line, line)["id"] == request_id


@given(st.binary(max_size=60) | st.text('{}[]":,id1 \\', max_size=30).map(str.encode))
def test_any_line_can_be_refused(line):
    message = jsonrpc.peek(line)
    refusal = jsonrpc.refusal(jsonrpc.id_of(message), "ping", CallError("invalid", "No."))
    assert json.loads(refusal)["error"]["message"] == "No."
