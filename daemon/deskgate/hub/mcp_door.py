"""MCP on the local socket, where `deskgate-mcp` relays a host's stdio."""

import asyncio

from mcp.server.context import CallNext, HandlerResult

from deskgate.hub.mcp_listing import Listing
from deskgate.hub.mcp_server import Context, HostServer
from deskgate.hub.mcp_streams import MessageStream
from deskgate.service import Service

_LONGEST_NAME = 64


class McpDoor:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._listing = Listing(service)
        self._callers: dict[HostServer, str] = {}  # of the hosts that have said who they are

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        server = HostServer(self._service, self._listing, "mcp:unnamed")

        async def identify(ctx: Context, call_next: CallNext) -> HandlerResult:
            if server not in self._callers and (params := ctx.session.client_params):
                name = params.client_info.name[:_LONGEST_NAME] or "unnamed"
                server.caller = self._callers[server] = f"mcp:{name}"
                self._note_hosts()
            return await call_next(ctx)

        server.middleware.append(identify)
        stream = MessageStream(reader, writer)
        try:
            await server.run(stream, stream, server.create_initialization_options())
        finally:
            self._callers.pop(server, None)
            self._note_hosts()

    def _note_hosts(self) -> None:
        self._service.note_hosts(list(self._callers.values()))
