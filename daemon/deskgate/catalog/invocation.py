"""One call, whichever door it came through."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from deskgate.catalog.descriptor import PathType


class Auth(msgspec.Struct, frozen=True, omit_defaults=True):
    scheme: str | None = None
    token: str | None = None
    headers: dict[str, str] | None = None
    metadata: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return "Auth(...)"  # a traceback or a log line must not show the token


class Progress(NamedTuple):
    done: float
    total: float | None = None
    message: str | None = None


@dataclass(slots=True)
class Invocation:
    method: str
    path: str
    queries: dict[str, Any] = field(default_factory=dict)
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    auth: Auth | None = None
    request_id: str = ""
    client_id: str = ""

    # Set by the door, never taken from the wire.
    caller: str = ""
    hold_seconds: float | None = None  # how long the caller waits for an answer; None: for ever
    on_progress: Callable[[Progress], None] | None = None  # if the door can pass it on
    # The person confirmed this very call in the window, so it is not asked about again and Pause
    # does not stop it. A denial still does, and a risk still asks. No door may set this.
    by_person: bool = False

    # Set by the catalog. `type` stays None when nothing is exposed at the path.
    type: PathType | None = None
    params: dict[str, str] = field(default_factory=dict)

    # For a middleware to hand things on to later ones and to the handler.
    state: dict[str, Any] = field(default_factory=dict)
