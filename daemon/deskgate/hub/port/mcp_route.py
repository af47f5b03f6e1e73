"""Hands admitted requests for /mcp to the MCP server, which loads with the first of them."""

import asyncio
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.types import Send

from deskgate.hub.access import HubToken
from deskgate.hub.port.admission import is_credential
from deskgate.hub.port.refusals import no_token
from deskgate.hub.port.wires import Wire
from deskgate.imports import imported
from deskgate.service import Service

if TYPE_CHECKING:
    from deskgate.hub.mcp_http import McpOverHttp


class McpRoute:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._app: McpOverHttp | None = None
        self._starting: asyncio.Task[McpOverHttp] | None = None

    async def serve(self, request: Request, token: HubToken, send: Send) -> None:
        self._starting = self._starting or asyncio.create_task(self._start())
        app = await asyncio.shield(self._starting)
        wire = Wire.of(request.scope)
        if wire.transport.is_closing():  # revoked in the meantime, perhaps
            raise no_token()
        wire.takes_leave = True
        query = [each for each in request.query_params.multi_items() if each[0] != "token"]
        headers = [each for each in request.headers.raw if not is_credential(each[0].decode())]
        scope = {
            **request.scope,
            "query_string": urlencode(query).encode(),
            "headers": headers,
            "deskgate.token": token.name,
        }
        await app(scope, request.receive, send)

    def revoke(self, token: HubToken) -> None:
        if self._app:
            self._app.revoke(token.name)

    async def stop(self) -> None:
        if self._starting:
            await asyncio.wait([self._starting])
        if self._app:
            await self._app.stop()

    async def _start(self) -> "McpOverHttp":
        await imported("deskgate.hub.mcp_http")
        from deskgate.hub.mcp_http import McpOverHttp

        app = McpOverHttp(self._service)
        await app.start()
        self._app = app
        return app
