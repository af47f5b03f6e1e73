"""The little JSON-RPC needed outside the MCP SDK: answering a request that it will never see."""

import json
import re
from typing import Any

from deskgate import __version__
from deskgate.errors import CallError

RequestId = int | str

_ID = rb'"id"\s*:\s*(-?\d{1,30}|"[^"\\\x00-\x1f\x80-\xff]{0,200}")'
_ID_BEFORE_PARAMS = re.compile(rb"\s*\{[^{]{0,300}?" + _ID)
_ID_AFTER_PARAMS = re.compile(_ID + rb"[^{}]*\}\s*$")
_METHOD = re.compile(rb'"method"\s*:\s*"([\w/]+)"')
_EDGE_BYTES = 512
_ERROR_CODES = {"invalid": -32600, "too_large": -32600}
_SERVER_ERROR = -32000
_LAST_WITH_HANDSHAKE = "2025-11-25"
_LISTS = ("tools", "resources", "prompts")


def line_of(message: dict[str, Any]) -> bytes:
    return json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode() + b"\n"


def peek(line: bytes) -> dict[str, Any]:
    """The message, or the id and method at its edges if it is broken or nests too deeply."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return peek_at_edges(line[:_EDGE_BYTES], line[-_EDGE_BYTES:])
    return message if isinstance(message, dict) else {}


def peek_at_edges(head: bytes, tail: bytes) -> dict[str, Any]:
    head, tail = head[:_EDGE_BYTES], tail[-_EDGE_BYTES:]
    message: dict[str, Any] = {}
    if found := _ID_BEFORE_PARAMS.match(head) or _ID_AFTER_PARAMS.search(tail):
        raw = found[1].decode()
        message["id"] = raw[1:-1] if raw.startswith('"') else int(raw)
    if found := _METHOD.search(head):
        message["method"] = found[1].decode()
    return message


def id_of(message: dict[str, Any]) -> RequestId | None:
    value = message.get("id")
    return value if type(value) in (int, str) else None


def answer_without_app(request: dict[str, Any], request_id: RequestId, error: CallError) -> bytes:
    result: dict[str, Any]
    match request:
        case {"method": "initialize", "params": {"protocolVersion": str(wanted)}}:
            result = {
                "protocolVersion": min(wanted, _LAST_WITH_HANDSHAKE),
                "capabilities": {kind: {"listChanged": True} for kind in _LISTS},
                "serverInfo": {"name": "deskgate", "version": __version__},
                "instructions": f"If Deskgate lists no tools: {error.message}",
            }
        case {"method": "tools/list" | "resources/list" | "prompts/list" as method}:
            result = {method.removesuffix("/list"): []}
        case _:
            return refusal(request_id, request["method"], error)
    return line_of({"id": request_id, "result": result})


def refusal(request_id: RequestId | None, method: object, error: CallError) -> bytes:
    """A tool call fails as a tool result, since only that is sure to reach the model."""
    if method == "tools/call" and request_id is not None:
        content = [{"type": "text", "text": json.dumps(error.to_json())}]
        result = {"content": content, "isError": True, "resultType": "complete"}
        return line_of({"id": request_id, "result": result})
    code = _ERROR_CODES.get(error.reason, _SERVER_ERROR)
    failure = {"code": code, "message": error.message, "data": error.to_json()}
    return line_of({"id": request_id, "error": failure})
