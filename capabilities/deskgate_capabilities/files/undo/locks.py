"""Lets changes to unrelated paths run side by side, and others one at a time."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from deskgate_capabilities.files.names import folded_path, is_within


class PathLocks:
    def __init__(self) -> None:
        self._released = threading.Condition()
        self._held: list[list[str]] = []

    @contextmanager
    def holding(self, paths: Iterable[str]) -> Iterator[None]:
        """A path covers what is below it, and its file's other hard links."""
        keys = [key for path in paths for key in _keys(path)]
        with self._released:
            self._released.wait_for(lambda: not any(overlap(keys, held) for held in self._held))
            self._held.append(keys)
        try:
            yield
        finally:
            with self._released:
                self._held.remove(keys)
                self._released.notify_all()


def overlap(paths: list[str], others: list[str]) -> bool:
    return any(is_within(one, other) or is_within(other, one) for one in paths for other in others)


def _keys(path: str) -> Iterator[str]:
    yield folded_path(path)
    with suppress(OSError):
        status = os.lstat(path)
        if status.st_nlink > 1:
            yield f"{status.st_dev}:{status.st_ino}"
