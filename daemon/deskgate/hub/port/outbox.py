"""What waits for one client to read it."""

import asyncio
from collections import OrderedDict

from deskgate.hub.port import bounds


class Outbox:
    def __init__(self) -> None:
        self.stirred = asyncio.Event()  # there is a frame, or other news for whoever waits
        self._frames: OrderedDict[object, bytes] = OrderedDict()
        self._bytes = 0

    def put(self, key: object, frame: bytes) -> bool:
        """Whether there was room. It replaces an unsent frame of the same key."""
        self.withdraw(key)
        if (
            self._bytes + len(frame) > bounds.UNSENT_BYTES
            or len(self._frames) >= bounds.UNSENT_MESSAGES
        ):
            return False
        self._frames[key] = frame
        self._bytes += len(frame)
        self.stirred.set()
        return True

    def withdraw(self, key: object) -> None:
        self._bytes -= len(self._frames.pop(key, b""))

    def take(self) -> bytes | None:
        if not self._frames:
            self.stirred.clear()
            return None
        frame = self._frames.popitem(last=False)[1]
        self._bytes -= len(frame)
        return frame
