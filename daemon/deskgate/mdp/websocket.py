"""The WebSocket transport: one message per text frame."""

import logging
from collections import deque
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import Event, State

from deskgate import limits
from deskgate.catalog import Auth
from deskgate.mdp import failures
from deskgate.mdp.dialer import Dialer, is_loopback

_EVICTED = 4000
_BATCHED_BYTES = 64 * 1024

# At debug level the library would log the Authorization header and every message.
_wire_log = logging.getLogger(f"{__name__}.wire")
_wire_log.setLevel(logging.INFO)


class _Connection(ClientConnection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._kinds: deque[int] = deque()
        self._batched = 0

    def data_received(self, data: bytes) -> None:
        self._flush()  # or the library would write the batch piece by piece
        super().data_received(data)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and event.opcode in (Opcode.TEXT, Opcode.BINARY):
            self._kinds.append(event.opcode)
        super().process_event(event)

    async def receive_leniently(self) -> str | bytes:
        """Like `recv`, which would close the connection over invalid UTF-8."""
        frame = await self.recv(decode=False)
        is_text = self._kinds.popleft() == Opcode.TEXT
        return frame.decode(errors="surrogateescape") if is_text else frame

    async def send_batched(self, text: bytes) -> None:
        """Like `send`, but small messages of one turn of the loop share a write.

        The system call is the largest part of a small call's cost.
        """
        if self.paused or len(text) > _BATCHED_BYTES or self.state is not State.OPEN:
            await self.send(text, text=True)
            return
        self.protocol.send_text(text)
        if not self._batched:
            self.loop.call_soon(self._flush)
        self._batched += len(text)
        if self._batched > _BATCHED_BYTES:
            self._flush()  # the server can start on these while we make the rest

    def _flush(self) -> None:
        self._batched = 0
        if batch := b"".join(self.protocol.data_to_send()):
            self.transport.write(batch)


class _CheckedConnect(connect):
    dialer: Dialer

    async def open_tcp_connection(self) -> ClientConnection:
        connection = await super().open_tcp_connection()
        try:
            await self.dialer.check_peer(connection.transport.get_extra_info("socket"))
        except BaseException:
            connection.transport.abort()
            raise
        return connection

    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # credentials are for the URL that was given


class WebSocketTransport:
    def __init__(self, dialer: Dialer) -> None:
        self._dialer = dialer
        self._connection: _Connection | None = None

    async def connect(self, auth: Auth | None) -> None:
        dialer = self._dialer
        tls = await dialer.prepare()
        opening = _CheckedConnect(
            dialer.url,
            ssl=tls,
            additional_headers=dialer.headers(auth),
            proxy=None if is_loopback(dialer.url) else True,
            compression=None,
            max_size=limits.MESSAGE_BYTES,
            open_timeout=None,  # the session keeps time and sends pings, for every transport
            ping_interval=None,
            logger=_wire_log,
            create_connection=_Connection,
        )
        opening.dialer = dialer
        try:
            connection = await opening
        except InvalidStatus as error:
            raise failures.of_status(error.response.status_code) from None
        assert isinstance(connection, _Connection)
        self._connection = connection

    async def send(self, message: bytes) -> None:
        assert self._connection
        try:
            await self._connection.send_batched(message)
        except ConnectionClosed as closed:
            raise _failure_of(closed) from None

    async def receive(self) -> str | bytes:
        assert self._connection
        try:
            return await self._connection.receive_leniently()
        except ConnectionClosed as closed:
            raise _failure_of(closed) from None

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            try:
                await connection.close()
            finally:
                connection.transport.abort()


def _failure_of(closed: ConnectionClosed) -> failures.ConnectionFailed:
    if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
        return failures.Offline("The connection was closed over a message that was too large.")
    code = closed.rcvd.code if closed.rcvd else None
    if code == _EVICTED:
        return failures.Evicted()
    if code == CloseCode.POLICY_VIOLATION:
        return failures.Rejected()
    return failures.Offline("The server closed the connection.")
