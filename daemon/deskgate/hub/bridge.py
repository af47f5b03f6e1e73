"""MDP's four bridge tools, which reach our own catalog and every client of the hub."""

import asyncio
import time
from dataclasses import replace
from typing import Annotated, Any, NoReturn

import mcp_types as types
import msgspec

from deskgate import limits
from deskgate.as_json import json_size
from deskgate.catalog import Descriptor, Invocation, Method, Progress
from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about, schema_of
from deskgate.gate.endpoint import Context, Endpoint, Plan, Result
from deskgate.gate.offer import WAIT
from deskgate.hub import mcp_shapes as shapes
from deskgate.hub.bridge_listing import Directory, ListClients, ListPaths
from deskgate.hub.client_calls import (
    CONTENTS,
    HUB_CALL,
    ClientAnswer,
    ClientError,
    Request,
    no_such_client,
    read_request,
)
from deskgate.hub.extension import Hub
from deskgate.service import Service
from deskgate.text import byte_size, shortened

_MOST_CLIENTS = 1000
_CALLS_AT_ONCE = limits.CALLS_PER_CALLER // 2
_SHORTEST_HOLD_SECONDS = 1


class CallPath(Request, frozen=True, kw_only=True):
    clientId: str


class CallPaths(Request, frozen=True, kw_only=True):
    clientIds: Annotated[
        tuple[str, ...], about("Default: all that have the path.", max_length=_MOST_CLIENTS)
    ] = ()


def _tool(name: str, method: Method, kind: type[Arguments], description: str) -> types.Tool:
    schema = schema_of(kind)
    if "auth" in schema["properties"]:  # rarely needed, and the tool list is read every turn
        auth = {"type": "object", "description": "scheme, token, headers, metadata"}
        schema = schema | {"properties": schema["properties"] | {"auth": auth}}
    return shapes.tool(name, Descriptor("endpoint", name, method, description, schema), True)


TOOLS = [
    _tool(
        *("listClients", "GET", ListClients),
        "List this computer and the browsers, editors and machines connected to it.",
    ),
    _tool(
        *("listPaths", "GET", ListPaths),
        "Find what callPath can call, with its schema. The person's MCP servers are under /mcp/.",
    ),
    _tool(
        *("callPath", "POST", CallPath),
        "Call a path that listPaths showed. Arguments go in body or query. "
        "Skills and prompts take GET.",
    ),
    _tool("callPaths", "POST", CallPaths, "Call one path on several clients."),
]
NAMES = frozenset(each.name for each in TOOLS)


class Bridge:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._directory = Directory(service)

    async def call(self, tool: Invocation) -> types.CallToolResult:
        """The tool's name is the invocation's path."""
        if tool.path == "callPath":
            try:
                return answer(await self._call_one(await self._read(tool), tool))
            except CallError as error:
                return shapes.json_result(_failure(error), is_error=True)
        if tool.path == "callPaths":
            return await self._call_many(tool)
        directory = self._directory
        listing: Endpoint[Any] = (
            Endpoint("GET", tool.path, "", ListClients, directory.plan_clients)
            if tool.path == "listClients"
            else Endpoint("GET", tool.path, "", ListPaths, directory.plan_paths)
        )
        return shapes.json_result(await self._service.call_private(listing, tool))

    async def _read(self, tool: Invocation) -> CallPath:
        try:
            return read_request(CallPath, tool)
        except CallError as error:
            await self._refuse(tool, error)

    async def _refuse(self, tool: Invocation, error: CallError) -> NoReturn:
        """A call is logged as what it leads to, so one that leads nowhere needs a record."""

        async def fail(_: Invocation) -> None:
            raise error

        await self._service.catalog.invoke(replace(tool, state={}), fail)
        raise error

    async def _call_one(self, call: CallPath, tool: Invocation) -> Any:
        catalog = self._service.catalog
        own = replace(
            tool,
            method=call.method,
            path=call.path,
            queries=call.query or {},
            body=call.body,
            headers=call.headers or {},
            auth=call.auth,
            state={},
        )
        if call.clientId == self._service.client_id:
            return await catalog.invoke(own)
        if self._service.find_extension(Hub) is None:
            await self._refuse(tool, no_such_client(call.clientId))
        body = msgspec.structs.asdict(call) | {"auth": msgspec.to_builtins(call.auth)}
        body["client"] = body.pop("clientId")
        try:
            return await catalog.invoke(
                replace(tool, method="POST", path=HUB_CALL, body=body, state={})
            )
        except CallError as error:
            # An agent cannot tell a ticket that we gave for a client's call from the client's own.
            is_unknown = error.reason == "not_found" and not isinstance(error, ClientError)
            if is_unknown and (call.method, call.path) == ("POST", WAIT):
                return await catalog.invoke(own)
            raise

    async def _call_many(self, tool: Invocation) -> types.CallToolResult:
        """All share the one hold, after which each that is unfinished has a ticket."""
        choice = Endpoint(
            *("GET", tool.path, "", CallPaths, self._plan_choice),
            contents=CONTENTS,
            read_arguments=lambda invocation: read_request(CallPaths, invocation),
        )
        deadline = time.monotonic() + (tool.hold_seconds or 0)
        chosen = await self._service.call_private(choice, replace(tool, hold_seconds=None))
        calls: list[CallPath] = chosen["calls"]
        turns = asyncio.Semaphore(_CALLS_AT_ONCE)
        room, finished = limits.LARGEST_RESULT_BYTES, 0

        async def call_in_turn(call: CallPath) -> tuple[Result, list[types.ContentBlock]]:
            nonlocal room, finished
            async with turns:
                hold = max(deadline - time.monotonic(), _SHORTEST_HOLD_SECONDS)
                each = replace(tool, hold_seconds=hold, on_progress=None)
                try:
                    result = await self._call_one(call, each)
                    size, (outcome, blocks) = json_size(result), _success(result)
                except Exception as error:
                    outcome, blocks = _failure(CallError.of(error)), []
                    size = json_size(outcome)
            if size > room:
                outcome, blocks = _failure(_no_room(size)), []
            else:
                room -= size
            finished += 1
            if tool.on_progress:
                tool.on_progress(Progress(finished, len(calls)))
            return {"clientId": call.clientId, **outcome}, blocks

        answers = await asyncio.gather(*map(call_in_turn, calls))
        return shapes.json_result(
            {"results": [outcome for outcome, _ in answers]},
            [block for _, blocks in answers for block in blocks],
        )

    async def _plan_choice(self, wanted: CallPaths, context: Context) -> Plan:
        address = f"{wanted.method} {shortened(wanted.path)}"

        async def choose() -> Result:
            request = msgspec.structs.asdict(wanted)
            ids = request.pop("clientIds") or await self._directory.serving(
                wanted.method, wanted.path, context
            )
            if not ids:
                raise CallError("not_found", f"No client has {address}. Look with listPaths.")
            return {"calls": [CallPath(clientId=each, **request) for each in dict.fromkeys(ids)]}

        return Plan(f"choose the clients for {address}", (), choose)


def answer(result: Any) -> types.CallToolResult:
    return shapes.json_result(*_success(result))


def _success(result: Any) -> tuple[Result, list[types.ContentBlock]]:
    """A Deskgate's images become blocks. What any other client sends is left as it is."""
    is_deskgates = True
    if isinstance(result, ClientAnswer):
        result, is_deskgates = result.get("data", msgspec.UNSET), result.from_deskgate
    blocks: list[types.ContentBlock] = []
    if is_deskgates and isinstance(result, dict):
        result, blocks = shapes.split_media(result)
    return {"ok": True} if result is msgspec.UNSET else {"ok": True, "data": result}, blocks


def _failure(error: CallError) -> Result:
    return {"ok": False, "error": error.to_json()}


def _no_room(size: int) -> CallError:
    return CallError(
        "too_large",
        f"The call was made, but its answer of {byte_size(size)} did not fit beside the others. "
        "Call fewer clients at a time.",
    )
