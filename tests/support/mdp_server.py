"""A stand-in MDP server on a real loopback port, as strict as the real one about what it accepts.

It shares no code with the client, so that a mistake cannot hide by being made on both sides.
"""

import asyncio
import json
import re
import uuid
from contextlib import suppress

from websockets.exceptions import InvalidState
from websockets.frames import Opcode
from websockets.server import ServerProtocol

from tests.support.waiting import PATIENCE, eventually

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


class WebSocketSession:
    def __init__(self, writer):
        self.writer = writer
        self.protocol = ServerProtocol(max_size=None)

    def send(self, frame, binary=False):
        with suppress(InvalidState):
            (self.protocol.send_binary if binary else self.protocol.send_text)(frame)
        self.flush()

    def close(self, code):
        with suppress(InvalidState):
            self.protocol.send_close(code)
        self.flush()

    def flush(self):
        for data in self.protocol.data_to_send():
            self.writer.write(data) if data else self.writer.close()


class LoopSession:
    def __init__(self):
        self.outbox = asyncio.Queue()
        self.closed = self.dropped = False

    def send(self, frame, binary=False):
        self.outbox.put_nowait(b'{"message":%b}' % frame)

    def close(self, code):
        self.closed = True
        self.outbox.put_nowait(b"")


class MdpServer:
    def __init__(self, transport="ws", *, token=None, tls=None, host="127.0.0.1", port=0):
        self.transport, self.token, self.tls = transport, token, tls
        self.host, self.port = host, port
        self.clients = {}  # id -> descriptor
        self.registrations = []  # registerClient messages
        self.catalog_updates = []  # updateClientCatalog messages
        self.authorizations = []
        self.requests = []  # (method, path, headers)
        self.messages = []  # all that were valid
        self.rejected = []  # all that were not
        self.redirect_to = None
        self.refuses_registrations = False
        self.awake = asyncio.Event()  # clear it, and messages wait unanswered
        self.awake.set()
        self._sessions = {}  # client id -> session
        self._loop_sessions = {}
        self._results = {}
        self._connections = {}
        self._listener = None

    @property
    def url(self):
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.transport}{'s' if self.tls else ''}://{host}:{self.port}"

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        self._listener = await asyncio.start_server(self._serve, self.host, self.port, ssl=self.tls)
        self.port = self._listener.sockets[0].getsockname()[1]

    async def stop(self):
        if self._listener:
            self._listener.close()
            self._listener = None
        await self.drop()

    async def drop(self):
        """Cut every connection without a word, as a crash would."""
        self.clients.clear()
        self._sessions.clear()
        for session in self._loop_sessions.values():
            session.dropped = True
        tasks = list(self._connections)
        for task in tasks:
            self._connections[task].transport.abort()
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def call(self, method, path, query=None, body=None, *, client_id=None, **more):
        """Call the latest client to register, or the one named. Unknown paths are sent too."""
        await eventually(lambda: self.clients, "a client to register")
        client_id = client_id or list(self.clients)[-1]
        request_id = uuid.uuid4().hex
        call = {"type": "callClient", "requestId": request_id, "clientId": client_id}
        call |= {"method": method, "path": path, "query": query, "body": body, **more}
        self.send(json.dumps({k: v for k, v in call.items() if v is not None}), client_id=client_id)
        return await self.result(request_id)

    def send(self, frame, *, binary=False, client_id=None):
        """Send a frame as it is, however wrong."""
        session = self._sessions[client_id or list(self.clients)[-1]]
        session.send(frame.encode() if isinstance(frame, str) else frame, binary)

    async def result(self, request_id):
        try:
            return await asyncio.wait_for(self._result_of(request_id), 4 * PATIENCE)
        finally:
            del self._results[request_id]

    def _result_of(self, request_id):
        return self._results.setdefault(request_id, asyncio.get_running_loop().create_future())

    async def _serve(self, reader, writer):
        self._connections[asyncio.current_task()] = writer
        try:
            with suppress(OSError, EOFError, asyncio.CancelledError):
                while self._listener:
                    await self._serve_request(reader, writer)
        finally:
            del self._connections[asyncio.current_task()]
            writer.close()

    async def _serve_request(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        first, *lines = head.decode("latin-1").strip().split("\r\n")
        method, path, _ = first.split(" ")
        headers = {k.lower(): v.strip() for k, _, v in (line.partition(":") for line in lines)}
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        self.requests.append((method, path, headers))
        if "authorization" in headers:
            self.authorizations.append(headers["authorization"])
        extra, answer = "", b""
        if self.redirect_to:
            status, extra = 307, f"Location: {self.redirect_to}\r\n"
        elif self.token and headers.get("authorization") != f"Bearer {self.token}":
            status = 401
        elif "upgrade" in headers:
            await self._serve_websocket(head, reader, writer)
            raise EOFError
        elif (method, path) == ("POST", "/mdp/auth"):
            check_fields(json.loads(body), {"auth": dict})
            status, extra = 204, "Set-Cookie: mdp_auth=issued; Path=/; HttpOnly\r\n"
        elif path.startswith("/skills/"):
            status = 200 if path.split("/")[2] in self.clients else 404
        else:
            status, answer = await self._serve_loop(f"{method} {path}", headers, body)
        head = f"HTTP/1.1 {status} -\r\n{extra}Content-Length: {len(answer)}\r\n\r\n"
        writer.write(head.encode() + answer)

    async def _serve_websocket(self, head, reader, writer):
        session = WebSocketSession(writer)
        protocol = session.protocol
        protocol.receive_data(head)
        protocol.send_response(protocol.accept(protocol.events_received()[0]))
        session.flush()
        try:
            while data := await reader.read(1 << 20):
                await self.awake.wait()
                protocol.receive_data(data)
                for frame in protocol.events_received():
                    if frame.opcode is Opcode.BINARY:
                        self.rejected.append(frame.data)
                        session.close(1003)
                    elif frame.opcode is Opcode.TEXT and not self._take(session, frame.data):
                        session.close(1008)
                session.flush()
        finally:
            self._forget(session)

    async def _serve_loop(self, request, headers, body):
        if request == "POST /mdp/http-loop/connect":
            self._loop_sessions[session_id := uuid.uuid4().hex] = LoopSession()
            return 200, json.dumps({"sessionId": session_id}).encode()
        await self.awake.wait()
        session = self._loop_sessions.get(headers.get("x-mdp-session-id"))
        if session and session.dropped:
            raise EOFError
        if session and not session.closed:
            match request.partition("?")[0]:
                case "POST /mdp/http-loop/send":
                    return (202 if self._take(session, body, "message") else 400), b"{}"
                case "GET /mdp/http-loop/poll":
                    message = await session.outbox.get()
                    return (200 if message else 204), message
                case "POST /mdp/http-loop/disconnect":
                    self._forget(session)
                    session.close(1000)
                    return 204, b""
        return 404, b""

    def _take(self, session, frame, envelope=None):
        try:
            message = json.loads(frame)[envelope] if envelope else json.loads(frame)
            check_message(message)
            self._handle(session, message)
        except (AssertionError, ValueError, KeyError):
            self.rejected.append(frame)
            return False
        self.messages.append(message)
        return True

    def _handle(self, session, message):
        match message["type"]:
            case "registerClient":
                assert not self.refuses_registrations
                self._forget(session)
                client_id = message["client"]["id"]
                if twin := self._sessions.get(client_id):
                    twin.close(4000)
                self._sessions[client_id] = session
                self.clients[client_id] = dict(message["client"])
                self.registrations.append(message)
            case "updateClientCatalog":
                assert self._sessions[message["clientId"]] is session
                self.clients[message["clientId"]]["paths"] = message["paths"]
                self.catalog_updates.append(message)
            case "unregisterClient":
                self._forget(session)
            case "callClientResult":
                if not (result := self._result_of(message["requestId"])).done():
                    result.set_result(message)
            case "ping":
                session.send(json.dumps({**message, "type": "pong"}).encode())

    def _forget(self, session):
        for client_id in [key for key, held in self._sessions.items() if held is session]:
            del self._sessions[client_id], self.clients[client_id]
