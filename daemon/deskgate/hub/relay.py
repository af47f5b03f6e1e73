"""`deskgate-mcp`: carries MCP between a host's stdio and the running app.

Every host runs a copy, so it uses the standard library only, and starts in milliseconds.
"""

import os
import re
import sys
import threading
import time
from contextlib import suppress
from typing import Any, BinaryIO

from deskgate.errors import CallError
from deskgate.hub import jsonrpc
from deskgate.limits import MESSAGE_BYTES
from deskgate.system.local_socket import Connection
from deskgate.system.run_folder import deskgate_home, run_folder

_REPLAY_ID = "deskgate-relay-replay"
_LISTEN = "subscriptions/listen"
_TOOLS_CHANGED = "notifications/tools/list_changed"
_ACKNOWLEDGED = b'"notifications/subscriptions/acknowledged"'
_ANSWER = re.compile(rb'\{"jsonrpc":"2\.0","id":(-?\d+|"(?:[^"\\]|\\.)*"),')
_SLOWEST_RETRY_SECONDS = 5
_LAST_ANSWERS_SECONDS = 5

_TOO_LARGE = CallError("too_large", "The message is over 16 MB. Send it in smaller parts.")
_MALFORMED = CallError("invalid", "This is not a JSON-RPC message.")
_CUT_OFF = CallError(
    "offline",
    "Deskgate stopped before it answered. Check whether the call took effect, then repeat it.",
)


class Relay:
    def __init__(self, folder: str, to_host: BinaryIO) -> None:
        self._run_folder = folder
        self._to_host = to_host
        self._output = threading.Lock()
        self._state = threading.Condition()
        self._app: Connection | None = None
        self._unanswered: dict[jsonrpc.RequestId, object] = {}  # to their methods
        # What a restarted app must hear again to serve this host.
        self._handshake: list[bytes] = []
        self._listens: dict[jsonrpc.RequestId, bytes] = {}

    def run(self, from_host: BinaryIO) -> None:
        while line := from_host.readline(MESSAGE_BYTES + 1):
            if len(line) > MESSAGE_BYTES and not line.endswith(b"\n"):
                self._refuse_oversized(line, from_host)
            elif line.strip():
                self._forward(line if line.endswith(b"\n") else line + b"\n")
        # The host has left. Leaving too withdraws its prompts, so tool calls are not awaited.
        with self._state:
            self._state.wait_for(
                lambda: not self._unanswered or "tools/call" in self._unanswered.values(),
                _LAST_ANSWERS_SECONDS,
            )

    def _forward(self, line: bytes) -> None:
        message = jsonrpc.peek(line)
        method = message.get("method")
        request_id = jsonrpc.id_of(message) if method else None
        with self._state:
            if self._app is None and request_id is not None:
                if method == "ping":  # no reason to start the app, nor to look dead
                    self._write(jsonrpc.line_of({"id": request_id, "result": {}}))
                    return
                try:
                    self._attach(self._connect_or_start())
                except CallError as error:
                    self._stand_in(message, request_id, error)
                    return
            elif self._app is None and not message:
                self._write(jsonrpc.refusal(None, None, _MALFORMED))
            self._remember(line, message, request_id)
            app = self._app
        if app:
            with suppress(OSError):  # the reader sees the same failure, and answers the host
                app.send(line)

    def _stand_in(
        self, message: dict[str, Any], request_id: jsonrpc.RequestId, error: CallError
    ) -> None:
        """Keep the host connected, with nothing on offer: most never retry a failed server."""
        self._write(jsonrpc.answer_without_app(message, request_id, error))
        if message["method"] == "initialize":
            self._remember(b"", message, None)
            threading.Thread(target=self._await_return, daemon=True).start()

    def _remember(
        self, line: bytes, message: dict[str, Any], request_id: jsonrpc.RequestId | None
    ) -> None:
        method, params = message.get("method"), message.get("params")
        if method == "initialize":
            with suppress(RecursionError):  # the app refuses one that nests so deeply
                self._handshake = [jsonrpc.line_of(message | {"id": _REPLAY_ID})]
        elif method == "notifications/initialized":
            self._handshake[1:] = [line]
        elif method == "notifications/cancelled" and isinstance(params, dict):
            self._forget(jsonrpc.id_of({"id": params.get("requestId")}))
        if request_id is None:
            return
        if method == _LISTEN:
            self._listens[request_id] = line
        else:
            self._unanswered[request_id] = method

    def _forget(self, request_id: jsonrpc.RequestId | None) -> None:
        if request_id is not None:
            with self._state:
                self._unanswered.pop(request_id, None)
                self._listens.pop(request_id, None)
                self._state.notify()

    def _connect_or_start(self) -> Connection:
        with suppress(OSError):
            return Connection(self._run_folder)
        from deskgate.hub.autolaunch import start_and_connect  # rare, and imports subprocess

        return start_and_connect(self._run_folder)

    def _attach(self, app: Connection) -> None:
        self._app = app
        with suppress(OSError):
            app.send(b"".join([b'{"op":"mcp"}\n', *self._handshake, *self._listens.values()]))
        threading.Thread(target=self._follow, args=(app, len(self._listens)), daemon=True).start()

    def _follow(self, app: Connection, replayed_listens: int) -> None:
        with suppress(OSError):
            for line in app.lines:
                if not line.endswith(b"\n"):  # the app died halfway through it
                    break
                if answer := _ANSWER.match(line):
                    self._pass_answer(jsonrpc.id_of(jsonrpc.peek(b'{"id":%b}' % answer[1])), line)
                elif replayed_listens and _ACKNOWLEDGED in line:
                    replayed_listens -= 1
                    self._announce_on_stream(jsonrpc.peek(line)["params"])
                else:
                    self._write(line)
        with self._state:
            self._app = None
            app.close()
            for request_id, method in list(self._unanswered.items()):
                self._write(jsonrpc.refusal(request_id, method, _CUT_OFF))
                self._forget(request_id)
        self._await_return()

    def _pass_answer(self, request_id: jsonrpc.RequestId | None, line: bytes) -> None:
        # The host has its handshake already. What it needs to hear is that the tools may differ.
        replayed = request_id == _REPLAY_ID
        self._write(jsonrpc.line_of({"method": _TOOLS_CHANGED}) if replayed else line)
        self._forget(request_id)

    def _announce_on_stream(self, acknowledged: dict[str, Any]) -> None:
        if acknowledged["notifications"].get("toolsListChanged"):
            params = {"_meta": acknowledged["_meta"]}
            self._write(jsonrpc.line_of({"method": _TOOLS_CHANGED, "params": params}))

    def _await_return(self) -> None:
        """Reconnect when the app is back, so that the host hears of changes. Never starts it."""
        delay = 0.1
        while True:
            time.sleep(delay)
            with self._state, suppress(OSError):
                if self._app is None:
                    self._attach(Connection(self._run_folder))
                return
            delay = min(delay * 1.5, _SLOWEST_RETRY_SECONDS)

    def _refuse_oversized(self, head: bytes, from_host: BinaryIO) -> None:
        tail = head
        while not tail.endswith(b"\n") and (more := from_host.readline(1 << 20)):
            tail = tail[-1024:] + more
        message = jsonrpc.peek_at_edges(head, tail)
        self._write(jsonrpc.refusal(jsonrpc.id_of(message), message.get("method"), _TOO_LARGE))

    def _write(self, line: bytes) -> None:
        with self._output:
            try:
                self._to_host.write(line)
                self._to_host.flush()
            except OSError:
                os._exit(0)  # the host is gone


def main() -> None:
    if sys.argv[1:] or sys.stdin.isatty():
        print(
            "deskgate-mcp speaks MCP on standard input and output, and takes no arguments.\n"
            "Name it as a server's command in your agent's MCP settings.",
            file=sys.stderr,
        )
    if not sys.argv[1:]:
        with suppress(KeyboardInterrupt):
            Relay(run_folder(deskgate_home()), sys.stdout.buffer).run(sys.stdin.buffer)
        os._exit(0)  # the reader thread may hold stdout, which would abort a normal exit
