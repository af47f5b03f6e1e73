"""Answers MCP hosts, whichever door they came through."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import mcp_types as types
from mcp.server import Server
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions
from mcp.server.models import InitializationOptions
from mcp.server.subscriptions import ListenHandler, ServerEvent
from mcp.shared.exceptions import MCPError
from mcp.shared.subscriptions import event_to_notification

from deskgate import __version__, limits
from deskgate.catalog import Invocation, PathType, Progress
from deskgate.errors import CallError
from deskgate.gate import paging
from deskgate.gate.offer import WAIT
from deskgate.hub import bridge
from deskgate.hub import mcp_shapes as shapes
from deskgate.hub.client_calls import ClientAnswer
from deskgate.hub.mcp_listing import Listing
from deskgate.service import Service

log = logging.getLogger(__name__)

HOLD_SECONDS: float = 45  # the least patient hosts give up at 60
_MOST_SUBSCRIPTIONS = 256
_UNSENT_REPORTS = 64
_INSTRUCTIONS = (
    "Deskgate is the door to this person's computer. Call files_folders to see which folders "
    "are open to you. It reaches more than the tools listed: the person's other MCP servers (at "
    "/mcp/SERVER/TOOL), and connected browsers, editors and machines. Before concluding that you "
    'lack a tool, look with listPaths (search "/mcp/", or a word such as "issue") or '
    "listClients, and call what you find with callPath. Some calls wait for the person's "
    "approval: when one answers approval_pending or running, call calls_wait with its ticket. A "
    "cut result has `next`: pass it as `cursor`. Do not work around a denial. "
    "More: deskgate:///skill.md"
)

Context = ServerRequestContext[Any, Any]


class HostServer(Server[Any]):
    """Serves one caller: a local connection, or all who come with one token."""

    def __init__(self, service: Service, listing: Listing, caller: str) -> None:
        super().__init__(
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
            on_subscriptions_listen=ListenHandler(listing, max_subscriptions=_MOST_SUBSCRIPTIONS),
            get_tool_input_schema=lambda _name: None,  # no argument of ours travels in a header
        )
        self.middleware = []  # without the SDK's tracing
        self.add_notification_handler(
            "notifications/initialized", types.NotificationParams, self._announce_changes
        )
        self.caller = caller
        self._service = service
        self._listing = listing
        self._bridge = bridge.Bridge(service)
        self._announcing: set[str | None] = set()  # by HTTP session

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(True, True, True))

    async def _announce_changes(self, ctx: Context, params: object) -> None:
        """For a host that shook hands; newer ones listen. The SDK cancels it with the session."""
        session_id = ctx.request.headers.get("mcp-session-id") if ctx.request else None
        if session_id in self._announcing:
            return
        self._announcing.add(session_id)
        unsent: asyncio.Queue[ServerEvent] = asyncio.Queue()
        waiting: set[ServerEvent] = set()

        def note(event: ServerEvent) -> None:
            if event not in waiting:
                waiting.add(event)
                unsent.put_nowait(event)

        unsubscribe = self._listing.subscribe(note)
        try:
            while True:
                waiting.remove(event := await unsent.get())
                await ctx.session.send_notification(event_to_notification(event, {}))
        finally:
            unsubscribe()
            self._announcing.remove(session_id)

    async def _list_tools(self, ctx: Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._listing.tools())

    async def _list_resources(self, ctx: Context, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=self._listing.resources())

    async def _list_templates(
        self, ctx: Context, params: object
    ) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def _list_prompts(self, ctx: Context, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=self._listing.prompts())

    async def _call_tool(
        self, ctx: Context, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            async with _progress_to(ctx) as report:
                invocation = self._invocation("endpoint", params.name, params.arguments, report)
                if params.name in bridge.NAMES:
                    return await self._bridge.call(invocation)
                result = await self._service.catalog.invoke(invocation)
            if isinstance(result, ClientAnswer):  # collected with calls_wait
                return bridge.answer(result)
            return shapes.tool_result(result)
        except Exception as error:  # the SDK would drop its message
            if not isinstance(error, CallError):
                log.exception("A tool call failed")
            return shapes.tool_error(CallError.of(error))

    async def _read_resource(
        self, ctx: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        text = await self._fetch(self._invocation("skill", params.uri))
        contents = types.TextResourceContents(uri=params.uri, text=text, mime_type="text/markdown")
        return types.ReadResourceResult(contents=[contents])

    async def _get_prompt(
        self, ctx: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        invocation = self._invocation("prompt", params.name, params.arguments)
        result = await self._fetch(invocation)
        if "next" in result:  # MCP cannot page a prompt, so read what the gate kept in one go
            ticket, _ = paging.read_cursor(result["next"])
            whole = {"ticket": ticket, "max_bytes": limits.LARGEST_RESULT_BYTES}
            result = await self._fetch(Invocation("POST", WAIT, body=whole, caller=self.caller))
        if "next" in result:
            raise MCPError(types.INVALID_PARAMS, "The prompt is over 8 MB. Page it with callPath.")
        return shapes.prompt_result(result)

    async def _fetch(self, invocation: Invocation) -> Any:
        try:
            return await self._service.catalog.invoke(invocation)
        except CallError as error:
            answer = error.to_json()
            raise MCPError(types.INVALID_PARAMS, answer["message"], answer) from None

    def _invocation(
        self,
        kind: PathType,
        name: str,
        arguments: Any = None,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Invocation:
        return Invocation(
            *self._listing.route(kind, name),
            body=arguments,
            caller=self.caller,
            hold_seconds=HOLD_SECONDS,
            on_progress=on_progress,
        )


@asynccontextmanager
async def _progress_to(ctx: Context) -> AsyncIterator[Callable[[Progress], None] | None]:
    """Reports go out in order and before the result. A slow host misses the older ones."""
    if (ctx.meta or {}).get("progress_token") is None:
        yield None
        return
    unsent: deque[Progress] = deque(maxlen=_UNSENT_REPORTS)
    sending: asyncio.Task[None] | None = None

    async def send() -> None:
        while unsent:
            await ctx.session.report_progress(*unsent.popleft())

    def report(progress: Progress) -> None:
        nonlocal sending
        unsent.append(progress)
        if sending is None or sending.done():
            sending = asyncio.create_task(send())

    try:
        yield report
        if sending:
            await asyncio.wait([sending])
    finally:
        if sending:
            sending.cancel()
