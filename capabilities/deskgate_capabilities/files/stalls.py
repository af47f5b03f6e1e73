"""Keeps calls from piling up on a dead drive, such as a share mounted inside an exposed folder.

A thread that asks such a drive never comes back. So while one look at a path goes unanswered, the
others wait for it where they can give up.
"""

import time
from collections.abc import Callable
from typing import TypeVar

from deskgate.errors import CallError
from deskgate.folders import PATIENCE_SECONDS

T = TypeVar("T")

SPIN_UP_SECONDS = 3 * PATIENCE_SECONDS  # time for a sleeping disk
_SLOW_SECONDS = 0.05

_unanswered_since: dict[str, float] = {}


class Stalled(CallError):
    def __init__(self) -> None:
        message = "A drive on the way to the path does not answer. It works again once it is back."
        super().__init__("offline", message)


def unless_stalled(path: str, look: Callable[[str], T], name: str | None = None) -> T:
    """`look(path)`, or `look(name)` for one that starts from the open parent."""
    now = time.monotonic()
    while now - (since := _unanswered_since.setdefault(path, now)) > _SLOW_SECONDS:
        time.sleep(_SLOW_SECONDS)
        now = time.monotonic()
        if _unanswered_since.get(path) == since and now - since > SPIN_UP_SECONDS:
            raise Stalled
    try:
        return look(name or path)
    finally:
        _unanswered_since.pop(path, None)
