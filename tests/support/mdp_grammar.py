"""What the reference server accepts, which is less than the hub does.

It shares no code with the client, so that a mistake cannot hide by being made on both sides.
"""

import re

CODES = {"bad_request", "not_found", "timeout", "transport_error", "handler_error", "not_ready"}
LEAVES = {"skill.md": "skill", "SKILL.md": "skill", "prompt.md": "prompt", "PROMPT.md": "prompt"}


def check_fields(value, required=None, **optional):
    assert isinstance(value, dict)
    for name, kind in (required or {}).items():
        assert isinstance(value.get(name), kind), name
    for name, kind in optional.items():
        assert name not in value or isinstance(value[name], kind), name


def check_descriptor(descriptor):
    check_fields(descriptor, {"path": str}, description=str, contentType=str)
    check_fields(descriptor, inputSchema=dict, outputSchema=dict)
    root, *segments = descriptor["path"].split("/")
    assert root == "" and segments
    assert descriptor.get("type") == LEAVES.get(segments[-1], "endpoint")
    if descriptor["type"] == "endpoint":
        assert descriptor.get("method") in ("GET", "POST", "PUT", "PATCH", "DELETE")
    else:
        segments.pop()
    assert all(re.fullmatch(r"[.:]?[a-z0-9][a-z0-9_-]*", segment) for segment in segments)


def check_message(message):
    check_fields(message, {"type": str})
    match message["type"]:
        case "registerClient":
            client = message.get("client")
            check_fields(client, {"id": str, "name": str, "paths": list}, metadata=dict)
            check_fields(client, description=str, version=str, platform=str)
            auth = message.get("auth", {})
            check_fields(auth, scheme=str, token=str, headers=dict, metadata=dict)
        case "updateClientCatalog":
            check_fields(message, {"clientId": str, "paths": list})
        case "unregisterClient":
            check_fields(message, {"clientId": str})
        case "callClientResult":
            check_fields(message, {"requestId": str, "ok": bool}, error=dict)
            if "error" in message:
                check_fields(message["error"], {"code": str, "message": str})
                assert message["error"]["code"] in CODES
        case kind:
            assert kind in ("ping", "pong")
            check_fields(message, {"timestamp": int | float})
    for descriptor in message.get("client", message).get("paths", []):
        check_descriptor(descriptor)
