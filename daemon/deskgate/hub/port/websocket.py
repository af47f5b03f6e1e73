"""MDP over a WebSocket: one message per text frame."""

import asyncio
from contextlib import suppress

from starlette.types import Receive, Send
from starlette.websockets import WebSocket

from deskgate.hub.port import bounds
from deskgate.hub.port.connection import Connection, Farewell
from deskgate.hub.port.refusals import Refusal
from deskgate.hub.port.switchboard import Switchboard
from deskgate.hub.port.wires import Wire

_LONGEST_REASON = 123  # bytes, in a close frame


async def serve(board: Switchboard, socket: WebSocket, receive: Receive, send: Send) -> None:
    admission, wire = board.admission, Wire.of(socket.scope)
    connection = board.connect("ws", admission.token_of(socket), admission.page_of(socket))
    connection.on_close = lambda: wire.cut_in(bounds.PARTING_SECONDS)
    if connection.token:
        wire.admit()
    writing = asyncio.create_task(_write(connection, send))
    try:
        await _read(connection, wire, receive)
    finally:
        connection.close(Farewell(1000))
        await writing


async def _read(connection: Connection, wire: Wire, receive: Receive) -> None:
    await receive()  # the handshake
    while not connection.farewell and (event := await receive())["type"] == "websocket.receive":
        if (text := event.get("text")) is None:
            connection.refuse(Refusal(415, "Binary frames are not MDP. Send text frames."))
            return
        with suppress(Refusal):  # the close frame tells it
            connection.receive(text)
        if not connection.farewell:
            wire.admit()
        del event, text  # up to 16 MB, and the next message may be long in coming


async def _write(connection: Connection, send: Send) -> None:
    outbox = connection.outbox
    # Uvicorn raises these once the socket has closed, which the reader hears of too.
    with suppress(OSError, RuntimeError):
        await send({"type": "websocket.accept"})
        while not connection.farewell:
            if frame := outbox.take():
                await send({"type": "websocket.send", "text": frame.decode()})
            else:
                await outbox.stirred.wait()
        code, reason, _ = connection.farewell
        reason = reason.encode()[:_LONGEST_REASON].decode(errors="ignore")
        await send({"type": "websocket.close", "code": code, "reason": reason})
