"""MDP over HTTP: a POST for each message in, a long poll for each message out."""

import asyncio
import secrets
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from deskgate.hub.port import bounds, reading
from deskgate.hub.port.connection import Connection, Farewell
from deskgate.hub.port.refusals import Refusal
from deskgate.hub.port.requests import body_of, require, while_connected
from deskgate.hub.port.switchboard import Switchboard
from deskgate.hub.port.wires import Wire
from deskgate.mdp import codec


class _Envelope(msgspec.Struct):
    message: msgspec.Raw


@dataclass
class _Session:
    connection: Connection
    poll: object = None  # the latest, which displaces any other


class HttpLoop:
    """A session's id is a secret that stands for its token: some clients send that only once."""

    def __init__(self, board: Switchboard) -> None:
        self._board = board
        self._sessions: dict[str, _Session] = {}

    async def answer(self, request: Request, action: str) -> Response:
        require(request, "GET" if action == "poll" else "POST")
        if action == "connect":
            return self._connect(request)
        session = self._session_of(request)
        if action == "disconnect":
            if session:
                session.connection.close(Farewell(1000))
            return Response(status_code=204)
        if not session:
            raise _no_session()
        return await (self._poll if action == "poll" else self._send)(request, session)

    def _connect(self, request: Request) -> Response:
        admission = self._board.admission
        token, page = admission.token_of(request), admission.page_of(request)
        connection = self._board.connect("http-loop", token, page)
        _admit_if_known(request, connection)
        session_id = secrets.token_urlsafe(32)
        self._sessions[session_id] = _Session(connection)
        connection.on_close = lambda: self._sessions.pop(session_id)
        return JSONResponse({"sessionId": session_id})

    def _session_of(self, request: Request) -> _Session | None:
        self._board.admission.stated_token(request)  # a revoked one is told so
        named = request.headers.get("x-mdp-session-id") or request.query_params.get("sessionId")
        if session := self._sessions.get(named or ""):
            _admit_if_known(request, session.connection)
        return session

    async def _send(self, request: Request, session: _Session) -> Response:
        connection, body = session.connection, await body_of(request)
        if connection.farewell:
            raise _no_session()
        connection.receive(_message_in(body))
        _admit_if_known(request, connection)
        return JSONResponse({"ok": True}, 202)

    async def _poll(self, request: Request, session: _Session) -> Response:
        connection, outbox = session.connection, session.connection.outbox
        connection.note_seen()
        session.poll = request
        outbox.stirred.set()  # for the poll that this one displaces
        with suppress(TimeoutError):
            async with asyncio.timeout(_seconds_to_wait(request)):
                while not connection.farewell and session.poll is request:
                    _admit_if_known(request, connection)
                    if frame := outbox.take():
                        return Response(b'{"message":%b}' % frame, media_type="application/json")
                    await while_connected(request, outbox.stirred.wait())
        if farewell := connection.farewell:
            raise Refusal(farewell.status, farewell.reason)
        return Response(status_code=204)


def _admit_if_known(request: Request, connection: Connection) -> None:
    if connection.token:
        Wire.of(request.scope).admit()


def _message_in(body: bytes) -> str:
    try:
        text = reading.without_half_characters(body.decode())
        envelope = msgspec.json.decode(text, type=_Envelope)
    except codec.UNREADABLE:
        raise Refusal(400, 'Send JSON in UTF-8, as {"message": …}.') from None
    return bytes(envelope.message).decode()


def _seconds_to_wait(request: Request) -> float:
    with suppress(ValueError):
        if (wanted := float(request.query_params.get("waitMs", "")) / 1000) > 0:
            return min(wanted, bounds.LONGEST_POLL_SECONDS)
    return bounds.POLL_SECONDS


def _no_session() -> Refusal:
    return Refusal(404, "There is no such session. Connect again.")
