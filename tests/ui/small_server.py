"""An MCP server on stdio with one tool, whose words try to pass for markup."""

import json
import os
import sys

SCHEMA = {"type": "object", "properties": {"times": {"type": ["integer", "null"]}}}
TOOL = {"name": "<b>shout", "description": "<h1>Loud\u202e</h1>", "inputSchema": SCHEMA}
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "small", "version": "1"},
}

if "NEEDS" in os.environ and not os.path.exists(os.environ["NEEDS"]):
    sys.exit("a file is missing")
print("<i>started</i>", file=sys.stderr, flush=True)
for request in map(json.loads, sys.stdin):
    said = os.environ.get("WORD", "hi") * request.get("params", {}).get("arguments", {}).get(
        "times", 1
    )
    results = {
        "initialize": HELLO,
        "tools/list": {"tools": [TOOL]},
        "tools/call": {"content": [{"type": "text", "text": said.upper()}]},
    }
    if "id" in request:
        unknown = {"error": {"code": -32601, "message": "Method not found"}}
        answer = {"result": results[request["method"]]} if request["method"] in results else unknown
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
