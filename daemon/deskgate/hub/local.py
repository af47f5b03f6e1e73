"""The local socket. A connection's first line says whether it carries MCP or one command."""

import asyncio
import logging
from typing import TYPE_CHECKING

import msgspec

from deskgate.errors import CallError
from deskgate.hub.control import App, Control, Mcp, Request
from deskgate.imports import imported
from deskgate.service import Service
from deskgate.system.local_listener import listen

if TYPE_CHECKING:
    from deskgate.hub.mcp_door import McpDoor

log = logging.getLogger(__name__)

MOST_CONNECTIONS = 512
_FIRST_LINE_SECONDS = 30


class LocalDoor:
    def __init__(self, service: Service, app: App) -> None:
        self._service = service
        self._control = Control(service, app)
        self._mcp: McpDoor | None = None
        self._connections: dict[asyncio.Task[None], asyncio.StreamWriter] = {}

    async def open(self) -> None:
        self.stop_listening = await listen(self._service.locations.run, self._accept)

    async def close(self) -> None:
        for task, writer in self._connections.items():
            writer.close()
            task.cancel()
        if self._connections:
            await asyncio.wait(self._connections, timeout=1)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if len(self._connections) >= MOST_CONNECTIONS:
            log.warning("Refused a local connection: %d are open", MOST_CONNECTIONS)
            writer.close()
            return
        task = asyncio.create_task(self._serve(reader, writer))
        self._connections[task] = writer
        task.add_done_callback(self._connections.pop)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            request = await _first_line(reader)
            if isinstance(request, Mcp):
                await (await self._mcp_door()).serve(reader, writer)
            else:
                await self._control.serve(request, reader, writer)
        except CallError as error:
            writer.write(msgspec.json.encode({"ok": False, "error": error.to_json()}) + b"\n")
        except (ConnectionError, TimeoutError):
            pass
        except Exception:
            log.exception("A local connection failed")
        finally:
            writer.close()

    async def _mcp_door(self) -> "McpDoor":
        # The SDK is slow and large to import, which only those who use a host should pay.
        module = await imported("deskgate.hub.mcp_door")
        self._mcp = self._mcp or module.McpDoor(self._service)
        return self._mcp


async def _first_line(reader: asyncio.StreamReader) -> Request:
    try:
        line = await asyncio.wait_for(reader.readline(), _FIRST_LINE_SECONDS)
        request: Request = msgspec.json.decode(line, type=Request)
    except msgspec.DecodeError as error:
        raise CallError("invalid", f"The request cannot be read: {error}.") from None
    except (ValueError, RecursionError):
        raise CallError("too_large", "The request is over 16 MB or nests too deeply.") from None
    return request
