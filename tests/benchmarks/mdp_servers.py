"""The least of an MDP server: one client, on the caller's thread, so that the client is timed."""

import itertools
import json
import selectors
import socket
from collections import deque
from contextlib import ExitStack

from websockets.frames import Opcode
from websockets.server import ServerProtocol

PATIENCE = 60


class Server(ExitStack):
    """A transport adds `scheme`, `send(message)` and `receive()`, both in bytes."""

    def __init__(self):
        super().__init__()
        self._listener = self.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._listener.settimeout(PATIENCE)
        self._ids = itertools.count()
        self.url = f"{self.scheme}://127.0.0.1:{self._listener.getsockname()[1]}"

    def await_client(self):
        self._client_id = json.loads(self.receive())["client"]["id"]

    def new_call(self, method, path, arguments):
        ids = {"requestId": str(next(self._ids)), "clientId": self._client_id}
        call = {"type": "callClient", **ids, "method": method, "path": path, "body": arguments}
        return json.dumps(call).encode()

    def next_result(self):
        """Still encoded. It answers pings on the way."""
        while b'"callClientResult"' not in (message := self.receive())[:100]:
            if (other := json.loads(message))["type"] == "ping":
                self.send(json.dumps(other | {"type": "pong"}).encode())
        return message

    def _accept(self):
        connection = self.enter_context(self._listener.accept()[0])
        connection.settimeout(PATIENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection


class WebSocketServer(Server):
    """Like the reference server, it offers no compression."""

    scheme = "ws"

    def await_client(self):
        self._connection, self._protocol = self._accept(), ServerProtocol(max_size=None)
        self._messages, self._fragments = deque(), []
        while not (requests := self._exchange()):
            pass
        self._protocol.send_response(self._protocol.accept(requests[0]))
        super().await_client()

    def send(self, message):
        """It leaves with the next read, together with any others."""
        self._protocol.send_text(message)

    def receive(self):
        while not self._messages:
            for frame in self._exchange():
                if frame.opcode in (Opcode.TEXT, Opcode.CONT):
                    self._fragments.append(frame.data)
                    if frame.fin:
                        self._messages.append(b"".join(self._fragments))
                        self._fragments.clear()
        return self._messages.popleft()

    def _exchange(self):
        if waiting := self._protocol.data_to_send():
            self._connection.sendall(b"".join(waiting))
        data = self._connection.recv(2**18)
        assert data, "the client hung up"
        self._protocol.receive_data(data)
        return self._protocol.events_received()


class HttpLoopServer(Server):
    scheme = "http"

    def __init__(self):
        super().__init__()
        self._selector = self.enter_context(selectors.DefaultSelector())
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._outbox, self._polls = deque(), deque()

    def send(self, message):
        self._outbox.append(message)

    def receive(self):
        while True:
            while self._outbox and self._polls:
                self._respond(
                    self._polls.popleft(), 200, b'{"message":%b}' % self._outbox.popleft()
                )
            ready = self._selector.select(PATIENCE)
            assert ready, "the client is silent"
            connection, reader = ready[0][0].fileobj, ready[0][0].data
            if connection is self._listener:
                connection = self._accept()
                reader = self.enter_context(connection.makefile("rb"))
                self._selector.register(connection, selectors.EVENT_READ, reader)
            elif message := self._serve(connection, reader):
                return message

    def _serve(self, connection, reader):
        """One request. Returns the message in it, if any."""
        request_line, length = reader.readline(), 0
        while header := reader.readline().strip().lower():
            if header.startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        body = reader.read(length)
        if not request_line:
            self._selector.unregister(connection)
        elif b"/poll" in request_line:
            self._polls.append(connection)
        elif b"/connect" in request_line:
            self._respond(connection, 200, b'{"sessionId":"only"}')
        else:
            assert b"/send" in request_line, request_line
            self._respond(connection, 202, b"")
            return body.removeprefix(b'{"message":').removesuffix(b"}")
        return None

    def _respond(self, connection, status, body):
        connection.sendall(
            b"HTTP/1.1 %d OK\r\ncontent-length: %d\r\n\r\n%b" % (status, len(body), body)
        )
