"""What a client reports about its connection."""

from dataclasses import dataclass
from typing import Literal

ConnectionState = Literal["connecting", "connected", "offline", "problem", "stopped"]


@dataclass(frozen=True, slots=True)
class ConnectionEvent:
    state: ConnectionState
    detail: str = ""
    attempt: int = 0  # which retry this is about; 0 for the first try
    delay: float | None = None  # seconds until that retry, when one is due
