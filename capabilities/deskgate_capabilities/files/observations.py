"""Looks at each path once, and can tell later whether all that it saw still holds."""

import os
import stat
import sys
import time
from contextlib import suppress

from deskgate_capabilities.files.links import Route, follow, link_target
from deskgate_capabilities.files.stalls import unless_stalled

# How far apart two changes may be and still get the same time.
_TICK_SECONDS = 0.05
_COARSEST_TICK_SECONDS = 2  # on file systems that keep no fractions of a second


class Observations:
    def __init__(self) -> None:
        self._statuses: dict[str, os.stat_result | None] = {}
        self._targets: dict[str, str | None] = {}
        self._entries: dict[str, list[str]] = {}
        self._stamps: dict[str, object] = {}  # of the directories that vouch for their entries
        self._to_check: list[str] = []
        # Windows follows links by itself, so what they depend on is not known.
        self._can_check = sys.platform != "win32"

    def status(self, path: str) -> os.stat_result | None:
        """Of a path with no link before its last name. None if nothing can be seen there."""
        if path not in self._statuses:
            parent = os.path.dirname(path)
            is_reachable = self._statuses.get(parent, True) is not None
            status = self._statuses[path] = _status(path) if is_reachable else None
            self._targets[path] = _target(path, status)
            if is_reachable and parent not in self._stamps:
                self._to_check.append(path)
        return self._statuses[path]

    def follow(self, path: str, *, last: bool = True) -> Route:
        return follow(path, last=last, target_of=self._target_of)

    def entries(self, directory: str) -> list[str]:
        """One look at the directory then checks all of these, and every name that it lacks."""
        if directory not in self._entries:
            self._entries[directory] = []
            if status := self.status(directory):
                self._stamps[directory] = _stamp(status)
                self._can_check &= shows_next_change(status)
                with suppress(OSError):
                    self._entries[directory] = os.listdir(directory)
        return self._entries[directory]

    def still_hold(self) -> bool:
        if not self._can_check:
            return False
        for path in self._to_check:
            if path not in self._stamps:
                now = _status(path)
                if _identity(now) != _identity(self._statuses[path]):
                    return False
                if _target(path, now) != self._targets[path]:
                    return False
        return all(_stamp(_status(path)) == stamp for path, stamp in self._stamps.items())

    def _target_of(self, path: str) -> str | None:
        self.status(path)
        return self._targets[path]


def shows_next_change(status: os.stat_result) -> bool:
    """False while the last change is so recent that another might get the same time."""
    tick = _TICK_SECONDS if status.st_ctime_ns % 10**9 else _COARSEST_TICK_SECONDS
    return status.st_ctime < time.time() - tick


def _status(path: str) -> os.stat_result | None:
    try:
        return unless_stalled(path, os.lstat)
    except OSError:
        return None


def _target(path: str, status: os.stat_result | None) -> str | None:
    return link_target(path) if status and stat.S_ISLNK(status.st_mode) else None


def _identity(status: os.stat_result | None) -> object:
    return status and (status.st_dev, status.st_ino, status.st_mode)


def _stamp(status: os.stat_result | None) -> object:
    return status and (status.st_dev, status.st_ino, status.st_ctime_ns, status.st_mtime_ns)
