"""Reads a server's lists to their ends, so that one bad entry costs only itself."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import mcp_types as types
from mcp import Client, MCPError
from mcp_types import methods

from deskgate.text import shortened
from deskgate_capabilities.mounts.listing import MOST_OFFERS, Json, Listing, listing_of

MOST_RESOURCES = 50_000
_MOST_PAGES = 1000
_FIELDS = {
    "tools/list": "tools",
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}


class Lists:
    def __init__(self) -> None:
        self._bad: list[str] = []

    async def sift(self, message: Any, call_next: Callable[[Any], Awaitable[Json]]) -> Json:
        """A middleware. The SDK would refuse a whole page for one entry."""
        page = await call_next(message)
        field = _FIELDS.get(message.method)
        if field is None or not isinstance(page.get(field), list):
            return page
        kept = []
        for entry in page[field]:
            if field == "tools" and isinstance(entry, dict):
                entry = _mended(entry)
            try:
                version = message.context.protocol_version
                methods.parse_server_result(message.method, version, page | {field: [entry]})
                kept.append(entry)
            except ValueError:
                if field in ("tools", "prompts") and len(self._bad) < MOST_OFFERS:
                    name = entry.get("name") if isinstance(entry, dict) else None
                    self._bad.append(f"{shortened(str(name or '?'))} (not valid MCP)")
        return page | {field: kept}

    async def listing(self, client: Client) -> Listing:
        self._bad = []
        offers = client.server_capabilities
        tools: list[Json] = []
        prompts: list[Json] = []
        if offers.tools:
            tools, _ = await _whole(client.list_tools, "tools", MOST_OFFERS)
        try:
            if offers.prompts:
                prompts, _ = await _whole(client.list_prompts, "prompts", MOST_OFFERS)
        except (MCPError, ValueError):
            self._bad.append("its prompts (it failed to list them)")
        has_resources = offers.resources is not None
        return listing_of(tools, prompts, has_resources, client.instructions or "", self._bad)


async def resources(client: Client) -> Json:
    found, is_whole = await _whole(client.list_resources, "resources", MOST_RESOURCES)
    templates, _ = await _whole(client.list_resource_templates, "resourceTemplates", MOST_OFFERS)
    return {
        **({} if is_whole else {"incomplete": True}),
        "resources": found,
        "templates": templates,
    }


async def _whole(
    fetch: Callable[..., Awaitable[types.PaginatedResult]], field: str, most: int
) -> tuple[list[Json], bool]:
    """The entries, and whether those are all."""
    entries: list[Json] = []
    cursors: list[str | None] = [None]
    while len(entries) <= most and len(cursors) <= _MOST_PAGES:
        try:
            page = await fetch(cursor=cursors[-1])
        except MCPError as error:
            if error.code == types.METHOD_NOT_FOUND:  # many announce more than they have
                return entries, True
            raise
        entries += page.model_dump(mode="json", by_alias=True, exclude_none=True)[field]
        if not page.next_cursor or page.next_cursor in cursors:
            return entries, True
        cursors.append(page.next_cursor)
    return entries, False


def _mended(tool: Json) -> Json:
    """Servers often leave out the schema of a tool that takes nothing, or its type."""
    with suppress(TypeError):
        return tool | {"inputSchema": {"type": "object"} | (tool.get("inputSchema") or {})}
    return tool
