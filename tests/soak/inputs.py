"""Sound messages and configs, and seeded ways to spoil them."""

import json
import re

_CALL = {"type": "callClient", "requestId": "r", "clientId": "c", "method": "GET", "path": "/a"}
_PATHS = [{"type": "endpoint", "path": "/a/:b", "method": "GET", "inputSchema": {"type": "object"}}]
MDP = [
    _CALL | {"query": {"a": 1}, "body": [1], "headers": {"a": "b"}, "auth": {"token": "t"}},
    {"type": "registerClient", "client": {"id": "c", "name": "n", "paths": _PATHS}},
    {"type": "updateClientCatalog", "clientId": "c", "paths": _PATHS},
    {"type": "callClientResult", "requestId": "r", "ok": False, "error": {"code": "timeout"}},
    {"type": "ping", "timestamp": 1},
]

_READ = {"path": "open/a.txt", "line": 1, "lines": 2, "max_bytes": 2000}
_WRITE = {"path": "open/b.txt", "text": "b", "mode": "overwrite"}
_EDIT = {"path": "open/a.txt", "edits": [{"old": "l", "new": "l", "all": True}]}
_SEARCH = {"path": "open", "pattern": "h.l", "regex": True, "glob": "*.txt", "context": 1}
_HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "n", "version": "1"},
}
JSON_RPC = [
    {"jsonrpc": "2.0", "id": -7, "method": method, "params": params}
    for method, params in [
        ("initialize", _HELLO),
        ("tools/list", {}),
        ("tools/call", {"name": "files_read", "arguments": _READ}),
        ("tools/call", {"name": "files_write", "arguments": _WRITE}),
        ("resources/read", {"uri": "deskgate:///skill.md"}),
        ("prompts/get", {"name": "files_review"}),
    ]
] + [{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}}]

CONTROL = [
    {"op": "call", "method": method, "path": path, "arguments": arguments}
    for method, path, arguments in [
        ("GET", "/files/read", _READ),
        ("GET", "/files/search", _SEARCH),
        ("POST", "/files/write", _WRITE),
        ("POST", "/files/edit", _EDIT),
        ("POST", "/calls/wait", {"ticket": "t", "cursor": "t.1"}),
    ]
] + [{"op": "status"}, {"op": "pause", "paused": False}, {"op": "token", "name": "n"}]

CONFIG = """\
version = 1
client = { id = "c" }
[servers.work]
url = "ws://127.0.0.1:1/a?b=c"
token = "work"
ca_file = "~/ca.pem"
hold_seconds = 12
[folders.notes]
path = "~/notes"
write = "ask"
hide = ["*.key", "!a/**/b"]
[mounts.local]
command = "tool"
args = ["${A:-b}"]
env = { A = "b" }
[mounts.remote]
url = "https://127.0.0.1:1/mcp"
headers = { A = "b" }
[hub]
listen = "127.0.0.1:1"
origins = ["http://localhost:1"]
[approvals]
expire_seconds = 300
[[rules]]
decision = "deny"
action = "files.read"
caller = "mdp:work"
path = "notes/a"
[[rules]]
decision = "allow"
action = "processes.run"
command = ["git", "status"]
"""

_VALUES = [
    *["0", "-1", "1.5", "-0.0", "1e999", "true", "false", "[]", "{}", "[[]]", '[""]', '["a", 1]'],
    *['""', '" "', '"\\u0000"', '"\\ud800"', '"\\n"', '"é\u202e😀"', '"\\\\"', '"["', '"[z-a]"'],
    *['"~nobody"', '"~\\u0000"', '"open/\\u0000"', '"ws://["', '"ws://a:99999"', '"[::1"', '"${"'],
    *[str(2**63), str(-(2**64)), "9" * 400, "9" * 5000, f'"{"a" * 5000}"', f'"open/{"a" * 300}"'],
    *("[" * levels + "]" * levels for levels in (63, 70, 300, 990, 5000)),
]
_JSON_VALUES = [*_VALUES, "null", "NaN", '{"id": 2}', '{"\\ud800": 1}']
_TOML_VALUES = [*_VALUES, "nan", "inf", "2020-01-01", "07:00:00", "0x" + "f" * 5000, "[{a = 1}]"]
_BYTES = [bytes([each]) for each in b"\0\r\xff\xc3\"'\\{}[],:=.#"] + [b"\xef\xbb\xbf", b"\xff\xfe"]


def damaged_json(choose, samples):
    """One line."""
    message = json.loads(json.dumps(choose.choice(samples)))
    holder, key = choose.choice(list(_places(message)))
    holder[key] = "@"
    if isinstance(holder, dict) and choose.random() < 0.1:
        del holder[key]
    line = json.dumps(message).replace('"@"', choose.choice(_JSON_VALUES)).encode()
    return _scratched(choose, line) if choose.random() < 0.3 else line


def damaged_config(choose):
    lines = CONFIG.splitlines()
    for _ in range(choose.choice([1, 1, 2])):
        at, how = choose.randrange(len(lines)), choose.random()
        if how < 0.7 and "=" in lines[at]:
            lines[at] = f"{lines[at].partition('=')[0]}= {choose.choice(_TOML_VALUES)}"
        elif how < 0.7:
            lines[at] = re.sub(r"\w+(?=])", lambda _: choose.choice(_VALUES), lines[at])
        else:
            lines.insert(choose.randrange(len(lines)), lines.pop(at))
    text = "\n".join(lines).encode(choose.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16"]))
    return _scratched(choose, text) if choose.random() < 0.3 else text


def large_json(size):
    """Of up to `size` bytes. The long ones begin as a request in all three protocols."""
    start = json.dumps(CONTROL[0] | _CALL | JSON_RPC[1] | {"op": "status"})[:-1] + ',"body":'
    for opening, unit, closing in [
        ("[", "[],", "0]}"),
        ("[", '{"a":0},', "0]}"),
        ("", "[", ""),
        ("", '{"a":', ""),
        ('"', "\\u0000", '"}'),
        ("", "9", "}"),
        ("", '"requestId":"', ""),
        ("", '"id":1,', ""),
        ("", " ", ""),
    ]:
        yield _filled(start + opening, unit, closing, size)
    # Near Python's limit, a message may be shallow enough to read and too deep to write.
    for levels in range(980, 1000):
        yield json.dumps(JSON_RPC[0]).replace("{}", "[" * levels + "]" * levels).encode()


def large_configs(size):
    folder = '[folders.a]\npath = "~/a"\n'
    for start, unit, end in [
        ("", "a.", "a = 1"),
        ("[", '"a" .', "a]"),
        ("a = {", "a.", "a = 1}"),
        ("a = ", "[", ""),
        ("a = ", "{a=", ""),
        ("", "a", " = 1"),
        ("", "\n", "a = 1"),
        ("", " ", "a"),
        ("a = '''", "a\n", "'''"),
        ("version = 1", "0", ""),
        (folder + 'read = "', "a", '"'),
        (folder + "hide = [\n", "1,\n", "]"),
        (folder + 'hide = ["', "*a", '"]'),
        (folder + 'hide = ["', "[", '"]'),
        ("", '[[rules]]\ndecision = "deny"\naction = "files.read"\n', "a = 1"),
    ]:
        yield _filled(start, unit, end, size)
        yield _filled(start, unit, end, size // 33)  # at most just within the limit for a value
    yield "".join(f'[folders.a{n}]\npath = "/{n}"\n' for n in range(size // 40)).encode()


def _filled(start, unit, end, size):
    return (start + unit * ((size - len(start + end) - 1) // len(unit)) + end).encode()


def _places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _scratched(choose, data):
    at = choose.randrange(len(data))
    patch = choose.choice([b"", *_BYTES])
    return data[:at] + patch + data[at + choose.choice([0, 1, 1, 10, len(data)]) :]
