"""MDP's messages, for either end of a connection. No I/O."""

from typing import Any

import msgspec

from deskgate.catalog import Auth, Descriptor


# Defaults are omitted because a server takes `null` in an optional field as a protocol error.
class ClientInfo(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    description: str | None = None
    version: str | None = None
    platform: str | None = None
    metadata: dict[str, Any] | None = None


class ClientDescriptor(ClientInfo, frozen=True, kw_only=True):
    paths: list[Descriptor]


def _type_name(class_name: str) -> str:
    return class_name[0].lower() + class_name[1:]


class _Message(
    msgspec.Struct, tag_field="type", tag=_type_name, rename="camel", omit_defaults=True
):
    pass


class RegisterClient(_Message):
    client: ClientDescriptor
    auth: Auth | None = None


class UpdateClientCatalog(_Message):
    client_id: str
    paths: list[Descriptor]


class UnregisterClient(_Message):
    client_id: str


class CallClient(_Message):
    request_id: str
    client_id: str
    method: str
    path: str
    params: dict[str, Any] | None = None
    query: dict[str, Any] | None = None
    body: Any = None
    headers: dict[str, str] | None = None
    auth: Auth | None = None


class CallClientResult(_Message):
    request_id: str
    ok: bool
    data: Any = msgspec.UNSET  # null is an answer too
    error: dict[str, Any] | None = None


class Ping(_Message):
    timestamp: int | float


class Pong(_Message):
    timestamp: int | float


Message = (
    RegisterClient
    | UpdateClientCatalog
    | UnregisterClient
    | CallClient
    | CallClientResult
    | Ping
    | Pong
)
