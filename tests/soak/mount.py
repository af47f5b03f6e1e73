"""An MCP server on stdio that crashes when told to. Its one tool appends a line to a file."""

import json
import os
import sys

SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("path", "text", "crash")},
}


def append(path, text, crash=""):
    if crash == "before":
        os._exit(1)
    with open(path, "a") as file:
        file.write(text)
    if crash == "mid-answer":
        print('{"jsonrpc": "2.0", "resu', end="", flush=True)
    if crash:
        os._exit(1)
    return {"content": [{"type": "text", "text": "done"}]}


def answer(request):
    match request["method"]:
        case "initialize":
            info = {"name": "crashing", "version": "1"}
            hello = {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}}
            return {"result": hello | {"serverInfo": info}}
        case "tools/list":
            return {"result": {"tools": [{"name": "append", "inputSchema": SCHEMA}]}}
        case "tools/call":
            return {"result": append(**request["params"]["arguments"])}
        case "ping":
            return {"result": {}}
    return {"error": {"code": -32601, "message": "There is no such method."}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | answer(request)), flush=True)
