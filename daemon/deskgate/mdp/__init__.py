"""A client for the Model Drive Protocol, usable without the rest of the app."""

from deskgate.catalog import Auth, Catalog, Invocation
from deskgate.errors import CallError
from deskgate.mdp.client import MdpClient
from deskgate.mdp.dialer import is_loopback
from deskgate.mdp.events import ConnectionEvent, ConnectionState
from deskgate.mdp.failures import ConnectionFailed, Evicted, Offline, Problem
from deskgate.mdp.messages import ClientDescriptor, ClientInfo
from deskgate.mdp.reconnect import Reconnect
from deskgate.mdp.transport import Transport

__all__ = [
    "Auth",
    "CallError",
    "Catalog",
    "ClientDescriptor",
    "ClientInfo",
    "ConnectionEvent",
    "ConnectionFailed",
    "ConnectionState",
    "Evicted",
    "Invocation",
    "MdpClient",
    "Offline",
    "Problem",
    "Reconnect",
    "Transport",
    "is_loopback",
]
