"""Serves the catalog to MCP hosts: endpoints as tools, skills as resources, and prompts."""

import asyncio
import logging
from typing import Any

import mcp_types as types
from mcp.server import Server
from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.lowlevel import NotificationOptions
from mcp.server.session import ServerSession
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    PromptsListChanged,
    ResourcesListChanged,
    ToolsListChanged,
)
from mcp.shared.exceptions import MCPError

from deskgate import __version__
from deskgate.catalog import Descriptor, Invocation, PathType
from deskgate.errors import CallError
from deskgate.hub import mcp_shapes as shapes
from deskgate.hub.mcp_streams import MessageStream
from deskgate.service import Service

log = logging.getLogger(__name__)

HOLD_SECONDS: float = 45  # the least patient hosts give up at 60
_LONGEST_NAME = 64
_INSTRUCTIONS = (
    "Deskgate is the door to this person's computer. Call files_folders to see which folders "
    "are open to you. Some calls wait for the person's approval: when one answers "
    "approval_pending or running, call calls_wait with its ticket. A cut result has `next`: "
    "pass it as `cursor`. Do not work around a denial. More: deskgate:///skill.md"
)

Context = ServerRequestContext[Any, Any]


class McpDoor:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._hosts: list[_Host] = []
        self._index_catalog()
        service.catalog_listeners.add(lambda _: self._on_catalog_change())

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        host = _Host(self)
        self._hosts.append(host)
        try:
            await host.serve(MessageStream(reader, writer))
        finally:
            self._hosts.remove(host)
            self.note_hosts()

    def note_hosts(self) -> None:
        self._service.note_hosts([host.caller for host in self._hosts if host.caller])

    def listed(self, kind: PathType) -> list[Descriptor]:
        return [each for each in self._service.catalog.describe() if each.type == kind]

    def tools(self) -> list[types.Tool]:
        destructive = {each.path for each in self._service.endpoints if each.destructive}
        return [shapes.tool(each, each.path in destructive) for each in self.listed("endpoint")]

    async def call(self, caller: str, kind: PathType, name: str, arguments: Any = None) -> Any:
        # An unknown name goes to the catalog as well, to be logged and refused there.
        unknown = ("tool" if kind == "endpoint" else kind, name)
        method, path = self._routes.get((kind, name), unknown)
        return await self._service.catalog.invoke(
            Invocation(method, path, body=arguments, caller=caller, hold_seconds=HOLD_SECONDS)
        )

    def _index_catalog(self) -> None:
        self._routes: dict[tuple[PathType, str], tuple[str, str]] = {}
        for each in self._service.catalog.describe(unlisted_too=True):
            name = shapes.resource(each).uri if each.type == "skill" else shapes.name_of(each)
            self._routes[each.type, name] = each.method or "GET", each.path

    def _on_catalog_change(self) -> None:
        self._index_catalog()
        for host in self._hosts:
            host.catalog_changed.set()


class _Host:
    """One connection."""

    def __init__(self, door: McpDoor) -> None:
        self.caller = ""
        self.catalog_changed = asyncio.Event()
        self._door = door
        self._handshake_session: ServerSession | None = None
        self._bus = InMemorySubscriptionBus()

    async def serve(self, stream: MessageStream) -> None:
        server: Server[Any] = Server(
            "deskgate",
            version=__version__,
            instructions=_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
            on_subscriptions_listen=ListenHandler(self._bus),
        )
        server.middleware = [self._identify]  # in place of the SDK's tracing
        options = server.create_initialization_options(NotificationOptions(True, True, True))
        announcer = asyncio.create_task(self._announce_changes())
        try:
            await server.run(stream, stream, options)
        finally:
            announcer.cancel()

    async def _identify(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method == "initialize":
            self._handshake_session = ctx.session
        elif not self.caller and (params := ctx.session.client_params):
            self.caller = f"mcp:{params.client_info.name[:_LONGEST_NAME] or 'unnamed'}"
            self._door.note_hosts()
        return await call_next(ctx)

    async def _announce_changes(self) -> None:
        """Hosts that shook hands are told directly, and newer ones on the streams they opened."""
        while True:
            await self.catalog_changed.wait()
            self.catalog_changed.clear()
            if session := self._handshake_session:
                await session.send_tool_list_changed()
                await session.send_resource_list_changed()
                await session.send_prompt_list_changed()
            for event in (ToolsListChanged(), ResourcesListChanged(), PromptsListChanged()):
                await self._bus.publish(event)

    async def _list_tools(self, ctx: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._door.tools())

    async def _list_resources(self, ctx: Context, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(
            resources=[shapes.resource(each) for each in self._door.listed("skill")]
        )

    async def _list_templates(
        self, ctx: Context, params: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _list_prompts(self, ctx: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(
            prompts=[shapes.prompt(each) for each in self._door.listed("prompt")]
        )

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            return shapes.tool_result(await self._call("endpoint", params.name, params.arguments))
        except Exception as error:  # the SDK would drop its message
            if not isinstance(error, CallError):
                log.exception("A tool call failed")
            return shapes.tool_error(CallError.of(error))

    async def _read_resource(
        self, ctx: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        text = await self._fetch("skill", params.uri)
        contents = types.TextResourceContents(uri=params.uri, text=text, mime_type="text/markdown")
        return types.ReadResourceResult(contents=[contents])

    async def _get_prompt(
        self, ctx: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        messages = (await self._fetch("prompt", params.name))["messages"]
        return types.GetPromptResult(
            messages=[
                types.PromptMessage(role=m["role"], content=types.TextContent(text=m["content"]))
                for m in messages
            ]
        )

    async def _fetch(self, kind: PathType, name: str) -> Any:
        try:
            return await self._call(kind, name)
        except CallError as error:
            raise MCPError(types.INVALID_PARAMS, error.message, error.to_json()) from None

    async def _call(self, kind: PathType, name: str, arguments: Any = None) -> Any:
        return await self._door.call(self.caller or "mcp:unnamed", kind, name, arguments)
