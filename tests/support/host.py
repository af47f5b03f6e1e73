"""A small blocking MCP host on stdio, which can also send what no SDK would."""

import itertools
import json
import subprocess


class Host:
    """Use as a context manager, as in `with Host(*app.relay_command()) as host`."""

    def __init__(self, argv, env=None, *, name="test-host", shake_hands=True):
        self.process = subprocess.Popen(
            argv, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self.notifications = []
        self._answers = {}
        self._ids = itertools.count(1)
        if shake_hands:
            info = {"name": name, "version": "1"}
            params = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": info}
            self.welcome = self.request("initialize", params)
            self.notify("notifications/initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def send_line(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def notify(self, method, params=None):
        message = {"jsonrpc": "2.0", "method": method, "params": params or {}}
        self.send_line(json.dumps(message).encode())

    def begin(self, method, params=None):
        request_id = next(self._ids)
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params or {}}
        self.send_line(json.dumps(message).encode())
        return request_id

    def answer(self, request_id):
        while request_id not in self._answers:
            self._read()
        return self._answers.pop(request_id)

    def request(self, method, params=None):
        return self.answer(self.begin(method, params))

    def await_notification(self, method):
        while not (found := [each for each in self.notifications if each["method"] == method]):
            self._read()
        self.notifications.remove(found[0])
        return found[0]

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def begin_tool(self, tool, /, **arguments):
        return self.begin("tools/call", {"name": tool, "arguments": arguments})

    def call_tool(self, tool, /, **arguments):
        """The tool's result as MCP has it."""
        return self.answer(self.begin_tool(tool, **arguments))["result"]

    def call(self, tool, /, **arguments):
        return self.outcome(self.begin_tool(tool, **arguments))

    def outcome(self, request_id):
        """A Deskgate tool's fields with its `text`, or `{"error": ...}`."""
        result = self.answer(request_id)["result"]
        first, *rest = result["content"]
        fields = json.loads(first["text"])
        if result.get("isError"):
            return {"error": fields}
        return fields | {"text": rest[0]["text"]} if rest and "text" in rest[0] else fields

    def _read(self):
        line = self.process.stdout.readline()
        assert line, "the server closed its output"
        message = json.loads(line)
        if "method" in message:
            self.notifications.append(message)
        else:
            self._answers[message["id"]] = message
