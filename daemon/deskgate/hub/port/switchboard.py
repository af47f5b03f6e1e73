"""All the connections, and which of them holds which id."""

from collections.abc import Callable

from deskgate.catalog import Descriptor
from deskgate.hub.access import HubToken, HubTokens
from deskgate.hub.clients import Client, Clients, Mode
from deskgate.hub.port import bounds
from deskgate.hub.port.admission import Admission
from deskgate.hub.port.connection import Connection, Farewell
from deskgate.hub.port.refusals import Refusal
from deskgate.mdp.messages import ClientDescriptor

_REPLACED = Farewell(4000, "A newer connection registered this id.")


class Switchboard:
    def __init__(
        self, clients: Clients, tokens: HubTokens, admission: Admission, own_id: Callable[[], str]
    ) -> None:
        self.tokens = tokens
        self.admission = admission
        self._clients = clients
        self._own_id = own_id
        self._is_shut = False
        self._unregistered: dict[Connection, None] = {}  # oldest first
        self._holders: dict[str, Connection] = {}
        self._sizes: dict[str, tuple[int, int]] = {}  # of each registration and its last update

    def check_open(self) -> None:
        if self._is_shut:
            raise Refusal(503, "The hub is closing.")

    def connect(self, mode: Mode, token: HubToken | None, origin: str | None) -> Connection:
        self.check_open()
        connection = Connection(self, mode, token, origin)
        self.note_unregistered(connection)
        return connection

    def connections(self) -> list[Connection]:
        return [*self._unregistered, *self._holders.values()]

    def holds(self, token: HubToken, client_id: str) -> bool:
        holder = self._holders.get(client_id)
        return holder is not None and holder.token == token

    def shut(self) -> None:
        self._is_shut = True
        for connection in self.connections():
            # Not 404, which to a client of the HTTP loop can mean that a twin replaced it.
            connection.close(Farewell(1001, "The hub is closing.", 503))

    def drop_unwelcome(self) -> None:
        """After a change of the config."""
        for connection in self.connections():
            if not self.admission.welcomes(connection.origin):
                connection.refuse(Refusal(403, "Pages of this origin are no longer allowed."))
        if holder := self._holders.get(self._own_id()):
            holder.refuse(_reserved())

    def note_unregistered(self, connection: Connection) -> None:
        self._unregistered[connection] = None
        if len(self._unregistered) > bounds.UNREGISTERED:
            strangers = (each for each in self._unregistered if not each.token)
            oldest = next(strangers, next(iter(self._unregistered)))
            oldest.refuse(Refusal(503, "Too many connections are waiting to register."))

    def forget(self, connection: Connection) -> None:
        self._unregistered.pop(connection, None)

    def seat(self, connection: Connection, client: Client, size: int) -> None:
        if client.id == self._own_id():
            raise _reserved()
        holder = self._holders.get(client.id)
        if holder and holder.token != connection.token:
            raise Refusal(403, "A client with another token has this id. Choose another id.")
        if not holder and len(self._holders) >= bounds.CLIENTS:
            raise Refusal(503, f"The hub has {bounds.CLIENTS} clients, its limit. Try again later.")
        self._check_room(client.id, size)
        if holder:
            holder.close(_REPLACED)
        self.forget(connection)
        self._holders[client.id] = connection
        self._sizes[client.id] = size, 0
        self._clients.put(client)

    def describe(self, client: Client, described: ClientDescriptor, size: int) -> None:
        self._check_room(client.id, size)
        self._sizes[client.id] = size, 0
        client.describe_as(described)
        self._clients.put(client)

    def update(self, client: Client, listed: list[Descriptor], size: int) -> None:
        registered, _ = self._sizes[client.id]
        self._check_room(client.id, registered + size)
        self._sizes[client.id] = registered, size
        client.set_paths(listed)
        self._clients.put(client)

    def unseat(self, client: Client) -> None:
        del self._holders[client.id], self._sizes[client.id]
        self._clients.remove(client)

    def _check_room(self, client_id: str, size: int) -> None:
        others = sum(sum(sizes) for each, sizes in self._sizes.items() if each != client_id)
        if others + size > bounds.CATALOG_BYTES_IN_ALL:
            raise Refusal(503, "The hub has no room for this catalog. Offer a smaller one.")


def _reserved() -> Refusal:
    return Refusal(403, "This id is the hub's own. Choose another id.")
