"""What the command line can ask of the running app. Nothing here approves a call."""

import asyncio
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from deskgate import __version__, folders
from deskgate.catalog import Invocation
from deskgate.errors import CallError, DeskgateError
from deskgate.history.record import CallRecord
from deskgate.service import Service
from deskgate.system.session import display_of

_LONGEST_BACKLOG_BYTES = 16 * 1024 * 1024


class App(NamedTuple):
    """The process around the service."""

    mode: str
    started_by_relay: bool
    raise_window: Callable[[], None]
    quit: Callable[[], None]
    retry_mount: Callable[[str], None] | None = None  # None: it has no mounts


class _Request(msgspec.Struct, tag_field="op", tag=str.lower):
    pass


class Mcp(_Request):
    pass


class Call(_Request):
    method: str
    path: str
    arguments: dict[str, Any]


class Log(_Request):
    """Answered once the history on disk is current, and then, to follow, with each call."""

    follow: bool


class Pause(_Request):
    paused: bool


class Token(_Request):
    """The keyring entry of this name changed. The secret itself never crosses the socket."""

    name: str


class Login(_Request):
    """The person signed in to the mount of this name, or out of it."""

    name: str


class Stop(_Request):
    pass


class Status(_Request):
    pass


class Catalog(_Request):
    pass


class Reload(_Request):
    pass


class Show(_Request):
    pass


Request = Mcp | Call | Log | Pause | Token | Login | Stop | Status | Catalog | Reload | Show


class Control:
    def __init__(self, service: Service, app: App) -> None:
        self._service = service
        self._app = app

    async def serve(
        self, request: Request, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Answer with lines of `{"ok", "data"}`. A command that hangs up withdraws its request."""

        def send(data: Any) -> None:
            writer.write(msgspec.json.encode({"ok": True, "data": data}) + b"\n")
            if writer.transport.get_write_buffer_size() > _LONGEST_BACKLOG_BYTES:
                answering.cancel()  # a follower that stopped reading

        answering = asyncio.create_task(self._answer(request, send))
        hangup = asyncio.create_task(reader.read(1))
        try:
            await asyncio.wait([answering, hangup], return_when=asyncio.FIRST_COMPLETED)
            if answering.done() and not answering.cancelled():
                answering.result()
        except CallError:
            raise
        except DeskgateError as error:
            raise CallError("failed", str(error)) from None
        finally:
            answering.cancel()
            hangup.cancel()

    async def _answer(self, request: Request, send: Callable[[Any], None]) -> None:
        service, data = self._service, None
        match request:
            case Call(method, path, arguments):
                invocation = Invocation(method, path, body=arguments, caller="cli")
                data = await service.catalog.invoke(invocation)
            case Log(follow=True):
                await self._follow_log(send)
            case Log():
                await service.flush_history()
            case Status():
                data = await self._status()
            case Catalog():
                data = service.catalog.describe()
            case Pause(paused):
                await service.set_paused(paused)
            case Reload():
                await service.reload()
            case Token(name):
                service.token_changed(name)
            case Login(name) if self._app.retry_mount:
                self._app.retry_mount(name)
            case Show():
                self._app.raise_window()
            case Stop():
                self._app.quit()
        send(data)

    async def _status(self) -> dict[str, Any]:
        status: dict[str, Any] = msgspec.to_builtins(self._service.status())
        online = await folders.online(folder["path"] for folder in status["folders"])
        for folder in status["folders"]:
            folder["online"] = folder["path"] in online
        return {
            "running": True,
            "pid": os.getpid(),
            "version": __version__,
            "mode": self._app.mode,
            "display": display_of(os.environ) if self._app.mode == "tray" else None,
            "started_by_relay": self._app.started_by_relay,
            **status,
        }

    async def _follow_log(self, send: Callable[[Any], None]) -> None:
        def on_record(record: CallRecord) -> None:
            if record.finished:
                send(record)

        stop_listening = self._service.call_listeners.add(on_record)
        try:
            await self._service.flush_history()
            send(None)
            await asyncio.Event().wait()
        finally:
            stop_listening()
