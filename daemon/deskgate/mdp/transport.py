"""What a client needs from the way its messages travel."""

from typing import Protocol

from deskgate.catalog import Auth


class Transport(Protocol):
    """One connection at a time: `connect` may follow `close`.

    Any exception ends the connection. It counts as being offline, unless it is a `Problem`.
    """

    async def connect(self, auth: Auth | None) -> None: ...

    async def send(self, message: bytes) -> None:
        """Send one message, given as UTF-8 JSON. Several sends may be under way at once."""

    async def receive(self) -> str | bytes:
        """The next message as text. Bytes stand for a binary frame, which MDP forbids."""

    async def close(self) -> None:
        """Follows every `connect`, a failed one too. It is cancelled if it lingers."""
