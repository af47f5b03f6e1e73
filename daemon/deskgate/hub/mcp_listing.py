"""What MCP hosts are offered: endpoints as tools, skills as resources, and prompts."""

import logging
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import mcp_types as types
from mcp.server.subscriptions import (
    PromptsListChanged,
    ResourcesListChanged,
    ServerEvent,
    ToolsListChanged,
)
from msgspec.structs import replace

from deskgate.catalog import Descriptor, PathType
from deskgate.gate.offer import WAIT
from deskgate.hub import bridge
from deskgate.hub import mcp_shapes as shapes
from deskgate.hub.mcp_schemas import normalised
from deskgate.listeners import Listeners
from deskgate.service import Service
from deskgate.text import shortened

log = logging.getLogger(__name__)

T = TypeVar("T")

_LONGEST_DESCRIPTION = 2000
_EVENTS: dict[PathType, ServerEvent] = {
    "endpoint": ToolsListChanged(),
    "skill": ResourcesListChanged(),
    "prompt": PromptsListChanged(),
}


class _Item(NamedTuple):
    descriptor: Descriptor
    destructive: bool
    foreign: bool  # written by a mount or a plugin


class Listing:
    """Follows the catalog. It is also the SDK's `SubscriptionBus`, and tells what has changed."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._changed: Listeners[ServerEvent] = Listeners()
        self._tools: list[types.Tool] | None = None
        self._index()
        self.close = service.catalog_listeners.add(lambda _: self._on_catalog_change())

    def subscribe(self, listener: Callable[[ServerEvent], None]) -> Callable[[], None]:
        return self._changed.add(listener)

    async def publish(self, event: ServerEvent) -> None:
        self._changed.tell(event)

    def route(self, kind: PathType, name: str) -> tuple[str, str]:
        """An unknown name gets an address too, to be logged and refused by the catalog."""
        if found := self._named[kind].get(name):
            return found.method or "GET", found.path
        return "tool" if kind == "endpoint" else kind, name

    def tools(self) -> list[types.Tool]:
        if self._tools is None:
            self._tools = [*self._shaped("endpoint", _tool), *bridge.TOOLS]
        return self._tools

    def resources(self) -> list[types.Resource]:
        return self._shaped("skill", lambda uri, item: shapes.resource(uri, item.descriptor))

    def prompts(self) -> list[types.Prompt]:
        return self._shaped("prompt", lambda name, item: shapes.prompt(name, item.descriptor))

    def _shaped(self, kind: PathType, shape: Callable[[str, _Item], T]) -> list[T]:
        shaped = []
        for name, item in self._listed[kind].items():
            try:
                shaped.append(shape(name, item))
            except Exception as error:  # one bad description must not cost the host its list
                log.warning("%s cannot be listed to MCP hosts: %.200r", name, error)
        return shaped

    def _index(self) -> None:
        service = self._service
        declared = {(each.method, each.path): each for each in service.endpoints}
        built_in = {id(each) for one in service.capabilities for each in one.endpoints}
        own_paths = {WAIT, *(path for each in service.capabilities for path in each.documents)}
        listed = {id(each) for each in service.catalog.describe()}
        items: dict[int, _Item] = {}
        found: dict[PathType, list[Descriptor]] = {kind: [] for kind in _EVENTS}
        for each in service.catalog.describe(unlisted_too=True):
            if ":" in each.path:  # a host has no way to fill in a path's parameters
                continue
            if (endpoint := declared.get((each.method or "GET", each.path))) is None:
                items[id(each)] = _Item(each, False, foreign=each.path not in own_paths)
            elif each.type != "endpoint" or endpoint.direct:
                foreign = endpoint.schema is not None or id(endpoint) not in built_in
                items[id(each)] = _Item(each, endpoint.destructive, foreign)
            else:
                continue
            found[each.type].append(each)

        def names(descriptors: list[Descriptor]) -> dict[str, Descriptor]:
            own = {
                shapes.name_of(each): each for each in descriptors if not items[id(each)].foreign
            }
            foreign = [each for each in descriptors if items[id(each)].foreign]
            return own | shapes.named(foreign, taken=own)

        # What is not listed keeps its name, so that a host with an old list learns why.
        self._named: dict[PathType, dict[str, Descriptor]] = {
            "endpoint": names(found["endpoint"]),
            "skill": {shapes.SKILL_SCHEME + each.path: each for each in found["skill"]},
            "prompt": names(found["prompt"]),
        }
        self._listed = {
            kind: {name: items[id(each)] for name, each in by_name.items() if id(each) in listed}
            for kind, by_name in self._named.items()
        }

    def _on_catalog_change(self) -> None:
        before = self._listed
        self._index()
        if self._listed["endpoint"] != before["endpoint"]:
            self._tools = None
        for kind, event in _EVENTS.items():
            if self._listed[kind] != before[kind]:
                self._changed.tell(event)


def _tool(name: str, item: _Item) -> types.Tool:
    descriptor = item.descriptor
    if item.foreign:
        descriptor = replace(
            descriptor,
            description=shortened(descriptor.description or name, _LONGEST_DESCRIPTION),
            input_schema=normalised(descriptor.input_schema or {}),
        )
    return shapes.tool(name, descriptor, item.destructive)
