"""Lets the MCP SDK read and write a local connection, a message a line."""

import asyncio
import logging
from typing import Self

import anyio
import mcp_types as types
import msgspec
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from deskgate import limits
from deskgate.errors import CallError
from deskgate.hub import jsonrpc

log = logging.getLogger(__name__)

_encoder = msgspec.json.Encoder()


class MessageStream:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        # Past this, a host that does not read its answers is not read from either.
        writer.transport.set_write_buffer_limits(high=2 * limits.MESSAGE_BYTES)

    async def receive(self) -> SessionMessage:
        while True:
            try:
                await self._writer.drain()
                line = await self._reader.readline()
            except (ConnectionError, ValueError):  # ValueError: a line over the limit
                raise anyio.EndOfStream from None
            if not line:
                raise anyio.EndOfStream
            try:
                message = types.jsonrpc_message_adapter.validate_json(line)
                # A request with an id such as 1.5 passes for a notification, and gets no answer.
                if isinstance(message, types.JSONRPCNotification) and jsonrpc.peek(line).get("id"):
                    types.JSONRPCRequest.model_validate_json(line)
                return SessionMessage(message)
            except ValidationError as error:
                self._refuse(line, error)

    async def send(self, item: SessionMessage) -> None:
        message = item.message
        # A result is plain data by now, and msgspec writes a long one many times faster.
        # The relay counts on the order of these keys.
        plain = (
            {"jsonrpc": "2.0", "id": message.id, "result": message.result}
            if isinstance(message, types.JSONRPCResponse)
            else message.model_dump(mode="json", by_alias=True, exclude_unset=True)
        )
        if not self._writer.is_closing():
            self._writer.write(_encoder.encode_lines([plain]))

    async def aclose(self) -> None:
        """The local door closes the connection."""

    def _refuse(self, line: bytes, error: ValidationError) -> None:
        first = error.errors(include_input=False, include_url=False)[0]
        if "recursion limit" in first["msg"]:
            levels = limits.NESTING_LEVELS
            failure = CallError("too_large", f"The message nests over {levels} levels deep.")
        else:
            place = "".join(f"{part}: " for part in first["loc"][1:2])
            failure = CallError(
                "invalid", f"This is not a JSON-RPC message: {place}{first['msg']}."
            )
        log.warning("Refused a message from an MCP host. %s", failure.message)
        message = jsonrpc.peek(line)
        self._writer.write(jsonrpc.refusal(jsonrpc.id_of(message), message.get("method"), failure))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        try:
            return await self.receive()
        except anyio.EndOfStream:
            raise StopAsyncIteration from None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()
