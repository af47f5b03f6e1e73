"""`listClients` and `listPaths`: pages of who is here and what they offer."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, NamedTuple

import msgspec

from deskgate.as_json import json_size, json_text
from deskgate.catalog import Descriptor, paths
from deskgate.gate import paging
from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, Plan, Result
from deskgate.hub.client_calls import no_such_client
from deskgate.hub.clients import Client
from deskgate.hub.extension import Hub
from deskgate.mdp.messages import ClientInfo
from deskgate.servers import own_info
from deskgate.service import Service
from deskgate.text import shortened

_PATHS_A_TURN = 500  # searched before the loop is given back
_LARGEST_INFO_BYTES = 4096
_FRAME_BYTES = 512  # of a page, beside its entries
_MORE = "Pass `next` as `cursor` for more, or narrow the search."
_WHOLE = "For an abridged entry in full, use listPaths with its clientId and a larger max_bytes."


class ListClients(CursorArguments, frozen=True, kw_only=True):
    search: Annotated[str, about("Words that must all occur.", max_length=200)] = ""


class ListPaths(ListClients, frozen=True, kw_only=True):
    clientId: str | None = None
    depth: (
        Annotated[int, about("Up to depth + 2 segments. Default: 1; any with search.", ge=1)] | None
    ) = None


class _Member(NamedTuple):
    key: str  # its place in the order, which stays while others come and go
    info: ClientInfo
    paths: Sequence[Descriptor]
    presence: Result


class Directory:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def serving(self, method: str, path: str, context: Context) -> list[str]:
        """The ids of all who have the path."""
        own = any(
            (each.method or "GET") == method and paths.match(each.path, path) is not None
            for each in self._service.catalog.describe()
        )
        ids = [self._service.client_id] if own else []
        for client in self._open_to(context):
            await asyncio.sleep(0)
            if client.find(method, path):
                ids.append(client.id)
        return ids

    async def plan_clients(self, wanted: ListClients, context: Context) -> Plan:
        async def run() -> Result:
            words = wanted.search.lower().split()
            members, _ = _from_cursor(self._members(context), wanted.cursor)
            members = [each for each in members if await _client_matches(each, words)]
            page = _Page("clients", wanted.max_bytes)
            for member in members:
                if not page.add(_client_entry(member, page.size // len(members)), member, 0):
                    break
            return page.result()

        return Plan("list the clients", (), run)

    async def plan_paths(self, wanted: ListPaths, context: Context) -> Plan:
        async def run() -> Result:
            members = self._members(context)
            if wanted.clientId:
                members = [each for each in members if each.info.id == wanted.clientId]
                if not members:
                    return {"paths": [], "note": no_such_client(wanted.clientId).message}
            members, start = _from_cursor(members, wanted.cursor)
            words = wanted.search.lower().split()
            depth = wanted.depth or (None if words else 1)
            page = _Page("paths", wanted.max_bytes)
            for member in members:
                left = _missing(words, [member.info.id, shortened(member.info.name)])
                async for index, each in _search(member.paths, start, left, depth):
                    if not page.add(_path_entry(member, each, page.size), member, index):
                        return page.result()
                start = 0
            return page.result()

        return Plan("list the paths on offer", (), run)

    def _open_to(self, context: Context) -> list[Client]:
        hub = self._service.find_extension(Hub)
        return [
            each
            for each in sorted(hub.clients if hub else (), key=lambda each: each.id)
            if each.id != self._service.client_id
            and context.decide(Effect("hub.call", provider=each.id)).decision != "deny"
        ]

    def _members(self, context: Context) -> list[_Member]:
        service = self._service
        presence = _presence(service.started_at, time.time(), "local", True, "none")
        return [_Member("", own_info(service.client_id), service.catalog.describe(), presence)] + [
            _Member(
                each.id,
                each.info,
                each.paths,
                _presence(
                    each.connected_at, each.last_seen_at, each.mode, each.secure, each.auth_source
                ),
            )
            for each in self._open_to(context)
        ]


class _Page:
    def __init__(self, field: str, max_bytes: int) -> None:
        self.size = self._room = max_bytes - _FRAME_BYTES
        self._field = field
        self._entries: list[Result] = []
        self._next: str | None = None

    def add(self, entry: Result, member: _Member, index: int) -> bool:
        """Whether it fitted. One entry always does, so that paging ends."""
        self._room -= json_size(entry) + 1
        if self._room < 0 and self._entries:
            self._next = paging.cursor_for(member.key, index)
            return False
        self._entries.append(entry)
        return True

    def result(self) -> Result:
        notes = [_MORE] if self._next else []
        if any("abridged" in each for each in self._entries):
            notes.append(_WHOLE)
        extras = {"next": self._next, "note": " ".join(notes)}
        return {self._field: self._entries} | {k: value for k, value in extras.items() if value}


def _from_cursor(members: list[_Member], cursor: str | None) -> tuple[list[_Member], int]:
    """Those still to list, and where in the first one's paths to go on."""
    key, start = paging.read_cursor(cursor) if cursor else ("", 0)
    members = [each for each in members if each.key >= key]
    return members, start if members and members[0].key == key else 0


def _presence(connected: float, seen: float, mode: str, secure: bool, source: str) -> Result:
    return {
        "status": "online",
        "connectedAt": _iso(connected),
        "lastSeenAt": _iso(seen),
        "connection": {"mode": mode, "secure": secure, "authSource": source},
    }


def _iso(when: float) -> str:
    return datetime.fromtimestamp(when, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _client_entry(member: _Member, share: int) -> Result:
    """Whole if it fits its share of the page, and else with as many bare paths as do."""
    info = member.info
    if is_cut := json_size(info) > max(share, _LARGEST_INFO_BYTES):
        info = ClientInfo(info.id, shortened(info.name), shortened(info.description or "") or None)
    entry: Result = {**msgspec.to_builtins(info), "paths": [], **member.presence}
    room = max(share, _LARGEST_INFO_BYTES // 4) - json_size(entry) - 40
    listed = _as_many_as_fit(member.paths, room)
    if len(listed) == len(member.paths) and not is_cut:
        return entry | {"paths": listed}
    bare = [Descriptor(each.type, each.path, each.method) for each in member.paths[: room // 24]]
    listed = _as_many_as_fit(bare, room)
    return entry | {"paths": listed, "pathCount": len(member.paths), "abridged": True}


def _as_many_as_fit(descriptors: Sequence[Descriptor], room: int) -> Sequence[Descriptor]:
    for count, each in enumerate(descriptors):
        if (room := room - json_size(each) - 1) < 0:
            return descriptors[:count]
    return descriptors


def _path_entry(member: _Member, descriptor: Descriptor, room: int) -> Result:
    entry: Result = {"clientId": member.info.id, "clientName": shortened(member.info.name)}
    if json_size(descriptor) > room:
        description = shortened(descriptor.description or "") or None
        path = shortened(descriptor.path, 1000)
        descriptor = Descriptor(descriptor.type, path, descriptor.method, description)
        entry["abridged"] = True
    return entry | dict(msgspec.to_builtins(descriptor))


async def _client_matches(member: _Member, words: list[str]) -> bool:
    if not words:
        return True
    about_it = [*msgspec.structs.astuple(member.info), *member.presence["connection"].values()]
    if not (left := _missing(words, about_it)):
        return True
    async for _ in _search(member.paths, 0, left, None):
        return True
    return False


async def _search(
    descriptors: Sequence[Descriptor], start: int, words: list[str], depth: int | None
) -> AsyncIterator[tuple[int, Descriptor]]:
    for first in range(start, len(descriptors), _PATHS_A_TURN):
        await asyncio.sleep(0)
        some = descriptors[first : first + _PATHS_A_TURN]
        # Most hold no match, which one look at them all shows many times faster.
        if words and _missing(words, [some]):
            continue
        for index, each in enumerate(some, first):
            if depth and each.path.count("/") > depth + 2:
                continue
            if not _missing(words, msgspec.structs.astuple(each)):
                yield index, each


def _missing(words: list[str], values: Sequence[Any]) -> list[str]:
    """The words that occur in none of the values. Both are compared as JSON."""
    if not words:
        return []
    text = json_text([each for each in values if each is not None]).lower()
    return [word for word in words if json_text(word)[1:-1] not in text]
