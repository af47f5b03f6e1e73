"""Finds where the exposed folders are right now, without hanging on a dead drive."""

import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from deskgate.folders import PATIENCE_SECONDS
from deskgate_capabilities.files.links import Route, follow
from deskgate_capabilities.files.stalls import SPIN_UP_SECONDS

# How long a call waits for a folder that it may not even concern.
_GLANCE_SECONDS = 0.1
# For this long after it answered, a folder on the home's drive is looked at without a thread.
_TRUSTED_SECONDS = 1


class _Look(NamedTuple):
    is_directory: Future[bool]
    began: float


_pool = ThreadPoolExecutor(64, thread_name_prefix="deskgate-folder")
_lock = threading.Lock()
_looks: dict[str, _Look] = {}
_last_routes: dict[str, Route] = {}
_trusted_until: dict[str, float] = {}


class Root:
    """An exposed folder. Making one starts the look, so make them all before asking any."""

    def __init__(self, name: str, configured: str) -> None:
        self.name = name
        self.configured = configured
        self._look: _Look | bool
        if time.monotonic() < _trusted_until.get(configured, 0):
            self._look = _look_at(configured)
            return
        with _lock:
            # A dead network drive never gives its thread back, so it gets no second one.
            if configured not in _looks or _looks[configured].is_directory.done():
                _looks[configured] = _Look(_pool.submit(_look_warily, configured), time.monotonic())
            self._look = _looks[configured]

    def route(self) -> Route:
        """A folder that does not answer still governs the place where it was last seen."""
        self._answer(_GLANCE_SECONDS if self.configured in _last_routes else PATIENCE_SECONDS)
        return _last_routes.get(self.configured, Route(self.configured))

    def is_online(self) -> bool:
        return self._answer(SPIN_UP_SECONDS)

    def _answer(self, seconds: float) -> bool:
        if isinstance(self._look, bool):
            return self._look
        try:
            return self._look.is_directory.result(self._look.began + seconds - time.monotonic())
        except TimeoutError:
            return False


def _look_at(path: str) -> bool:
    _last_routes[path] = follow(path)
    return os.path.isdir(path)


def _look_warily(path: str) -> bool:
    is_directory = _look_at(path)
    # No call gets far if the home's drive hangs, so nothing is lost by waiting for that one.
    with suppress(OSError):
        if os.stat(path).st_dev == os.stat(os.path.expanduser("~")).st_dev:
            _trusted_until[path] = time.monotonic() + _TRUSTED_SECONDS
    return is_directory
