"""The MDP clients registered with the hub, and calls to them. The port fills it in."""

from collections.abc import Iterator
from typing import Any, Literal, Protocol

import msgspec

from deskgate.catalog import Auth, Descriptor, paths
from deskgate.listeners import Listeners
from deskgate.mdp.messages import CallClient, CallClientResult, ClientDescriptor, ClientInfo

Mode = Literal["ws", "http-loop"]
AuthSource = Literal["transport", "message", "transport+message"]


class Link(Protocol):
    """The connection on which a client registered. Times are as time.time()."""

    mode: Mode
    secure: bool
    connected_at: float
    last_seen_at: float

    async def call(self, client: "Client", message: CallClient) -> CallClientResult: ...


class Client:
    """One registration. It stays the same object through catalog updates."""

    def __init__(
        self, registered: ClientDescriptor, token: str, auth_source: AuthSource, link: Link
    ) -> None:
        self.id = registered.id
        self.token = token  # its name
        self.auth_source = auth_source
        self.link = link
        self.mode = link.mode
        self.secure = link.secure
        self.connected_at = link.connected_at
        self.describe_as(registered)

    @property
    def last_seen_at(self) -> float:
        return self.link.last_seen_at

    def describe_as(self, registered: ClientDescriptor) -> None:
        fields = msgspec.structs.asdict(registered)
        listed = fields.pop("paths")
        self.info = ClientInfo(**fields)  # its id, name, description and so on
        self.set_paths(listed)

    def set_paths(self, listed: list[Descriptor]) -> None:
        self.paths = listed
        self._literal: dict[tuple[str, str], Descriptor] = {}
        self._patterns: dict[tuple[str, int], list[Descriptor]] = {}
        for each in listed:
            method = _method_of(each)
            if ":" in each.path:
                self._patterns.setdefault((method, each.path.count("/")), []).append(each)
            else:
                self._literal.setdefault((method, each.path), each)
        for alike in self._patterns.values():
            alike.sort(key=lambda each: paths.precedence(each.path))

    def find(self, method: str, path: str) -> tuple[Descriptor, dict[str, str]] | None:
        """What serves the path, and the values of its parameters."""
        if literal := self._literal.get((method, path)):
            return literal, {}
        for each in self._patterns.get((method, path.count("/")), ()):
            if (params := paths.match(each.path, path)) is not None:
                return each, params
        return None

    async def call(
        self,
        method: str,
        path: str,
        params: dict[str, Any] | None = None,
        query: dict[str, Any] | None = None,
        body: Any = None,
        headers: dict[str, str] | None = None,
        auth: Auth | None = None,
    ) -> CallClientResult:
        """Waits until cancelled; a call that has not been sent by then never is.

        Raises `CallError`: offline if the client leaves, busy if it has too much to read,
        invalid if the call holds a token of the hub, failed if the answer is not MDP.
        """
        message = CallClient(
            "", self.id, method, path, params or None, query or None, body, headers or None, auth
        )
        return await self.link.call(self, message)


class Clients:
    def __init__(self) -> None:
        self.changed: Listeners[None] = Listeners()  # one came, left or changed its catalog
        self._clients: dict[str, Client] = {}

    def get(self, client_id: str) -> Client | None:
        return self._clients.get(client_id)

    def __iter__(self) -> Iterator[Client]:
        """In order of arrival. Clients may come and go meanwhile."""
        return iter(tuple(self._clients.values()))

    def __len__(self) -> int:
        return len(self._clients)

    def put(self, client: Client) -> None:
        self._clients[client.id] = client
        self.changed.tell(None)

    def remove(self, client: Client) -> None:
        del self._clients[client.id]
        self.changed.tell(None)


def _method_of(descriptor: Descriptor) -> str:
    return descriptor.method if descriptor.type == "endpoint" and descriptor.method else "GET"
