"""One connection's life: register, serve calls, watch the server, leave."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVarTuple

import msgspec

from deskgate import limits
from deskgate.errors import CallError
from deskgate.mdp import codec, failures, messages
from deskgate.mdp.reconnect import Reconnect
from deskgate.mdp.transport import Transport

Ts = TypeVarTuple("Ts")
log = logging.getLogger(__name__)

# Room to answer `busy` past the catalog's limit. Beyond it we stop reading, which bounds the
# answers that wait for a server that does not read.
_UNANSWERED = 2 * limits.CALLS_PER_CALLER
_PARTING_SECONDS = 0.25


class Session:
    def __init__(
        self,
        transport: Transport,
        options: Reconnect,
        registration: Callable[[], messages.RegisterClient],
        invoke: Callable[[messages.CallClient], Awaitable[Any]],
    ) -> None:
        self._transport = transport
        self._options = options
        self._registration = registration
        self._invoke = invoke
        self._tasks: set[asyncio.Task[None]] = set()
        self._room = asyncio.Event()
        self._publishing = asyncio.Lock()  # an older catalog must not overtake a newer one
        self._ended = asyncio.Event()
        self._failure: Exception = failures.Offline("The connection was closed.")
        self._accepted: messages.RegisterClient | None = None
        self._heard = asyncio.Event()
        self._heard_at = time.monotonic()
        self._confirmations = 0
        self._confirmed = asyncio.Event()

    async def open(self) -> None:
        """Return once the server has accepted the registration."""
        self._spawn(self._read)
        await self.register()
        self._spawn(self._watch_server)

    async def register(self) -> None:
        await asyncio.wait([self._spawn(self._register)])
        if self._ended.is_set():
            raise failures.of_error(self._failure)

    async def sync_catalog(self) -> None:
        # `_register` picks up a change that is made before the server has accepted.
        if self._accepted:
            await asyncio.wait([self._spawn(self._send_catalog)])

    async def wait_for_failure(self) -> failures.ConnectionFailed:
        await self._ended.wait()
        return failures.of_error(self._failure)

    async def close(self) -> None:
        """Cancel the calls in flight, and take leave of a server that is still there."""
        leaving = None if self._ended.is_set() else self._accepted
        self._end(self._failure)
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_PARTING_SECONDS)
        if leaving:
            with suppress(Exception):  # the server also notices the connection closing
                async with asyncio.timeout(_PARTING_SECONDS):
                    await self._send(messages.UnregisterClient(leaving.client.id))

    def _spawn(self, work: Callable[[*Ts], Awaitable[None]], *arguments: *Ts) -> asyncio.Task[None]:
        """Run `work` until the session ends. Its failure ends the session."""

        async def run() -> None:
            try:
                if not self._ended.is_set():
                    await work(*arguments)
            except Exception as error:
                self._end(error)
            finally:
                self._tasks.discard(task)
                self._room.set()

        task = asyncio.create_task(run())
        self._tasks.add(task)
        return task

    def _end(self, failure: Exception) -> None:
        if not self._ended.is_set():
            self._failure = failure
            self._ended.set()
            for task in self._tasks:
                task.cancel()

    async def _send(self, message: messages.Message) -> None:
        try:
            frame = codec.encode(message)
        except CallError as error:
            raise failures.Problem(
                f"The client's description or catalog cannot be sent. {error.message}"
            ) from None
        await self._transport.send(frame)

    async def _register(self) -> None:
        async with self._publishing, asyncio.timeout(self._options.timeout):
            registration = self._registration()
            await self._send(registration)
            # Nothing acknowledges a registration, but a server that refuses one answers no ping.
            self._confirmations += 1
            self._confirmed.clear()
            await self._send(messages.Ping(self._confirmations))
            await self._confirmed.wait()
            self._accepted = registration
        if self._registration().client.paths != registration.client.paths:
            await self._send_catalog()

    async def _send_catalog(self) -> None:
        async with self._publishing:
            assert self._accepted
            paths = self._registration().client.paths
            await self._send(messages.UpdateClientCatalog(self._accepted.client.id, paths))

    async def _watch_server(self) -> None:
        while True:
            remaining = self._heard_at + self._options.ping_interval - time.monotonic()
            if remaining > 0:
                await asyncio.sleep(remaining)
                continue
            self._heard.clear()
            async with asyncio.timeout(self._options.timeout):
                await self._send(messages.Ping(time.time_ns() // 1_000_000))
                await self._heard.wait()

    async def _read(self) -> None:
        while not self._ended.is_set():
            while len(self._tasks) >= _UNANSWERED:
                self._room.clear()
                await self._room.wait()
            frame = await self._transport.receive()
            self._heard_at = time.monotonic()
            self._heard.set()
            try:
                message = codec.decode(frame)
            except CallError as error:
                if (request_id := codec.request_id_in(frame)) is None:
                    log.warning("Dropped a frame of length %d. %s", len(frame), error.message)
                else:
                    self._spawn(self._transport.send, codec.encode_error(request_id, error))
                continue
            match message:
                case messages.CallClient():
                    self._spawn(self._answer, message)
                case messages.Ping(timestamp):
                    self._spawn(self._send, messages.Pong(timestamp))
                case messages.Pong(timestamp):
                    if timestamp == self._confirmations:
                        self._confirmed.set()
                case _:
                    log.warning("Dropped a %s, which only clients send.", type(message).__name__)

    async def _answer(self, call: messages.CallClient) -> None:
        try:
            if (data := await self._invoke(call)) is None:
                data = msgspec.UNSET
            frame = codec.encode(messages.CallClientResult(call.request_id, ok=True, data=data))
        except asyncio.CancelledError:
            if self._ended.is_set():
                raise
            # Something the handler waited for was cancelled, but the caller still waits.
            cancelled = CallError("failed", "The call was cancelled. Try it again.")
            frame = codec.encode_error(call.request_id, cancelled)
        except Exception as error:
            if not isinstance(error, CallError):
                log.exception("The handler of %.10r %.200r failed.", call.method, call.path)
            frame = codec.encode_error(call.request_id, CallError.of(error))
        # A handler may outlive its cancellation, and the transport is by then another session's.
        if not self._ended.is_set():
            await self._transport.send(frame)
