"""One connection to one server. Nothing that uses it sees the SDK."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import anyio
import mcp_types as types
from mcp import Client, MCPError
from mcp.client.subscriptions import SubscriptionLost
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError, SessionNotFoundError
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

from deskgate import __version__
from deskgate.catalog import Progress
from deskgate.config.model import Mount
from deskgate.errors import CallError, DeskgateError
from deskgate.gate.paging import LongError
from deskgate.text import shortened
from deskgate_capabilities.mounts import lists
from deskgate_capabilities.mounts.failures import Lost, TooLarge, causes
from deskgate_capabilities.mounts.listing import Json, Listing
from deskgate_capabilities.mounts.remote import Remote, network_failure
from deskgate_capabilities.mounts.server_log import ServerLog
from deskgate_capabilities.mounts.stdio import local_transport
from deskgate_capabilities.mounts.variables import Secrets

T = TypeVar("T")

LOCAL_START_SECONDS: float = 120  # npx and uvx may have to download it first
ANSWER_SECONDS: float = 30  # for a remote start, a list and a ping
PING_SECONDS: float = 60
SILENCE_SECONDS: float = 1800  # of a call, with no answer and no progress
MOST_CALLS = 64  # so that a server that hangs cannot use up a caller's share
_RELIST_PAUSE_SECONDS = 0.2
_CHANGES = (types.ToolListChangedNotification, types.PromptListChangedNotification)

# These quote URLs and messages at every level. What matters of it is in the mount's status.
for _name in ("mcp.client", "client", "httpx2", "httpcore2"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class Connection:
    def __init__(self, name: str, mount: Mount, secrets: Secrets, log: ServerLog, auth: Any):
        """`mount` has its variables filled in."""
        self.failure: DeskgateError | None = None
        self.secrets = secrets
        self._name, self._mount, self._log = name, mount, log
        self._lists = lists.Lists()
        self._scope = anyio.CancelScope()
        self._changed, self._is_listed, self._doubted = (asyncio.Event() for _ in range(3))
        self._remote = Remote(mount, auth, self.close, self._doubted.set) if mount.url else None
        self._calls = 0

    async def run(self, on_listing: Callable[[Listing], None], *, probe: bool) -> DeskgateError:
        """Connects, and returns why it ended. It takes calls from the first listing on.

        With `probe` it asks for the newer protocol before it falls back on the handshake.
        """
        remote = self._remote
        seconds = ANSWER_SECONDS if remote else LOCAL_START_SECONDS
        self._client = Client(
            remote.transport() if remote else local_transport(self._mount, self._log, self.close),
            mode="auto" if probe and self._mount.type != "sse" else "legacy",
            client_info=types.Implementation(name="deskgate", version=__version__),
            message_handler=self._hear,
            middleware=[self._lists.sift],
            validate_tool_results=False,
            cache=None,
        )
        silent = Lost(f"It did not answer within {seconds:g} s. Check that it is an MCP server.")
        timer = asyncio.get_running_loop().call_later(seconds, self.close, silent)
        try:
            with self._scope:
                async with self._client, anyio.create_task_group() as tasks:
                    timer.cancel()
                    offers = self._client.server_capabilities
                    if self._is_modern and any(
                        each and each.list_changed for each in (offers.tools, offers.prompts)
                    ):
                        tasks.start_soon(self._keep_listening)
                    if remote:
                        tasks.start_soon(self._keep_checking)
                    await self._keep_listing(on_listing)
        except Exception as error:
            self.close(self._explained(error))
        finally:
            timer.cancel()
        return self.failure or Lost("It closed the connection.")

    def close(self, why: DeskgateError) -> None:
        self.failure = self.failure or why
        self._is_listed.set()
        self._scope.cancel()

    async def settle(self) -> None:
        """Waits while the server has announced a change that has not been read yet."""
        await self._is_listed.wait()

    async def call_tool(self, name: str, values: Json, report: Callable[[Progress], None]) -> Json:
        async def call(silence: asyncio.Timeout) -> types.CallToolResult:
            async def note(progress: float, total: float | None, message: str | None) -> None:
                with suppress(RuntimeError):  # it came after the answer
                    silence.reschedule(asyncio.get_running_loop().time() + SILENCE_SECONDS)
                    report(Progress(progress, total, message))

            return await self._client.call_tool(name, values, progress_callback=note)

        return _plain(await self._request(call))

    async def get_prompt(self, name: str, values: dict[str, str]) -> Json:
        return _plain(await self._request(lambda _: self._client.get_prompt(name, values)))

    async def read_resource(self, uri: str) -> Json:
        return _plain(await self._request(lambda _: self._client.read_resource(uri)))

    async def list_resources(self) -> Json:
        return await self._request(lambda _: lists.resources(self._client))

    async def _request(self, send: Callable[[asyncio.Timeout], Awaitable[T]]) -> T:
        if self._calls >= MOST_CALLS:
            raise CallError("busy", f"{self._name} has {MOST_CALLS} calls running. Let some end.")
        self._calls += 1
        try:
            async with asyncio.timeout(SILENCE_SECONDS) as silence:
                return await send(silence)
        except Exception as error:
            raise self._call_error(error) from None
        finally:
            self._calls -= 1

    def _call_error(self, error: Exception) -> CallError:
        name = self._name
        unknown = "The call was not repeated; check whether it took effect before making it again."
        if isinstance(error, DeskgateError | SessionNotFoundError):
            self.close(self._explained(error))
        if isinstance(self.failure, TooLarge):
            return CallError("too_large", f"{name} was cut off. {self.failure} Ask for less.")
        if self.failure or isinstance(error, ConnectionClosedError):
            self._doubted.set()
            return CallError("offline", f"The connection to {name} ended. {unknown}")
        if isinstance(error, TimeoutError):
            return CallError("expired", f"{name} was silent for {SILENCE_SECONDS:g} s. {unknown}")
        if isinstance(error, MCPError):
            said = {"text": error.message, "mcp_code": error.code}
            said |= {} if error.data is None else {"structured": error.data}
            return LongError(f"{name} answered with an error.", self.secrets.within(said))
        if isinstance(error, ValidationError):
            return CallError("failed", f"The answer of {name} is not valid MCP. {unknown}")
        excerpt = shortened(self.secrets(str(error)))
        return CallError("failed", f"The call to {name} failed. {unknown}", excerpt=excerpt)

    def _explained(self, error: Exception) -> DeskgateError:
        found = list(causes(error))
        if ours := next((each for each in found if isinstance(each, DeskgateError)), None):
            return ours
        if isinstance(error, SessionNotFoundError):
            return Lost("It has forgotten the session.")
        if self._remote and (lost := network_failure(error) or self._remote.refusal):
            return lost
        if isinstance(found[0], TimeoutError | RequestTimeoutError):
            return Lost("It has stopped answering.")
        if isinstance(found[0], ValidationError):
            return Lost("Its answer is not valid MCP. Check that it is an MCP server.")
        return Lost(f"It failed: {shortened(self.secrets(str(found[0]) or repr(found[0])))}")

    async def _hear(self, message: object) -> None:
        if isinstance(message, _CHANGES):
            self._note_change()

    def _note_change(self) -> None:
        if not self.failure:
            self._is_listed.clear()
            self._changed.set()

    async def _keep_listing(self, on_listing: Callable[[Listing], None]) -> None:
        while True:
            self._changed.clear()
            with anyio.fail_after(ANSWER_SECONDS if not self._calls else SILENCE_SECONDS):
                on_listing(await self._lists.listing(self._client))
            self._is_listed.set()  # even if it has changed again, or no call might ever start
            if self._changed.is_set():
                self._note_change()
            await anyio.sleep(_RELIST_PAUSE_SECONDS)
            await self._changed.wait()

    async def _keep_listening(self) -> None:
        """Under the newer protocol, changes come only on a stream that the client holds open."""
        pause = 1.0
        while True:
            with suppress(MCPError, SubscriptionLost):
                listening = self._client.listen(tools_list_changed=True, prompts_list_changed=True)
                async with listening as changes:
                    self._changed.set()  # one may have come while nobody listened
                    async for _ in changes:
                        self._note_change()
            self._doubted.set()
            await anyio.sleep(pause)
            pause = min(2 * pause, PING_SECONDS)

    async def _keep_checking(self) -> None:
        """A server that has gone, or has forgotten us, says nothing over HTTP."""
        session = self._client.session
        while True:
            with anyio.move_on_after(PING_SECONDS):
                await self._doubted.wait()
            self._doubted.clear()
            try:
                with anyio.fail_after(ANSWER_SECONDS):
                    if self._is_modern:
                        await session.send_discover(self._client.protocol_version)
                    else:
                        await session.send_ping()
            except (TimeoutError, RequestTimeoutError):
                if not self._calls:  # some can do only one thing at a time
                    raise
            except MCPError as error:
                if error.code != types.METHOD_NOT_FOUND or isinstance(error, SessionNotFoundError):
                    raise Lost("It has forgotten the session.") from None
            await anyio.sleep(_RELIST_PAUSE_SECONDS)

    @property
    def _is_modern(self) -> bool:
        return self._client.protocol_version in MODERN_PROTOCOL_VERSIONS


def _plain(result: types.Result) -> Json:
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)
