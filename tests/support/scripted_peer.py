"""A server that misbehaves as the hub cannot: it sends any bytes, stays silent or redirects.

It serves one client, and answers nothing but pings.
"""

import asyncio
import json
from contextlib import suppress

from websockets.frames import Opcode
from websockets.server import ServerProtocol

from tests.support.mdp_grammar import check_message
from tests.support.waiting import eventually


class ScriptedPeer:
    def __init__(self, transport="ws"):
        self.transport = transport
        self.requests = []  # their paths
        self.messages = []
        self.answers = {}  # by the start of a path: a status, and perhaps header lines
        self.awake = asyncio.Event()  # clear it, and messages wait unanswered
        self.awake.set()
        self._outbox = asyncio.Queue()
        self._connections = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"{self.transport}://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._listener.close()
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)
        for message in self.messages:
            check_message(message)

    def heard(self, kind):
        return [each for each in self.messages if each["type"] == kind]

    def send(self, frame, *, binary=False):
        self._outbox.put_nowait((frame, binary))

    async def ask(self, frame, *, binary=False):
        """Sends a frame as it is, and returns the next result."""
        before = len(self.heard("callClientResult"))
        self.send(frame, binary=binary)
        return (await eventually(lambda: self.heard("callClientResult")[before:], "a result"))[0]

    async def _hear(self, message):
        await self.awake.wait()
        self.messages.append(message)
        if message["type"] == "ping":
            self.send(json.dumps({**message, "type": "pong"}).encode())

    async def _serve(self, reader, writer):
        self._connections.add(asyncio.current_task())
        with suppress(OSError, EOFError, asyncio.CancelledError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                status, body = await self._answer(head, reader, writer)
                head = f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n\r\n"
                writer.write(head.encode() + body)
        writer.transport.abort()

    async def _answer(self, head, reader, writer):
        first, *lines = head.decode().lower().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        self.requests.append(path := first.split()[1].partition("?")[0])
        for start, answer in self.answers.items():
            if path.startswith(start):
                return answer, b""
        if "upgrade" in headers or path == "/mdp/http-loop/connect":
            self._outbox = asyncio.Queue()  # an abandoned poll keeps the old one
        if "upgrade" in headers:
            await self._serve_websocket(head, reader, writer)
            raise EOFError
        match path.removeprefix("/mdp/http-loop/"):
            case "connect":
                return "200 OK", b'{"sessionId":"only"}'
            case "send":
                await self._hear(json.loads(body)["message"])
                return "202 Accepted", b"{}"
            case "poll":
                return "200 OK", b'{"message":%b}' % (await self._outbox.get())[0]
        await self.awake.wait()
        return "404 Not Found", b""

    async def _serve_websocket(self, head, reader, writer):
        protocol, outbox = ServerProtocol(max_size=None), self._outbox

        def flush():
            for data in protocol.data_to_send():
                writer.write(data) if data else writer.close()

        async def write():
            while True:
                flush()
                frame, binary = await outbox.get()
                (protocol.send_binary if binary else protocol.send_text)(frame)

        protocol.receive_data(head)
        protocol.send_response(protocol.accept(protocol.events_received()[0]))
        writing = asyncio.create_task(write())
        try:
            while data := await reader.read(1 << 20):
                await self.awake.wait()
                protocol.receive_data(data)
                for frame in protocol.events_received():
                    if frame.opcode is Opcode.TEXT:
                        await self._hear(json.loads(frame.data))
                flush()
        finally:
            writing.cancel()
