"""Pause: calls are refused and prompts are held back, for a while or until the person resumes."""

import asyncio
import logging
import math
import time
from collections.abc import Callable

from deskgate.gate.approvals import LOOK_AT_CLOCK_SECONDS
from deskgate.gate.gate import Gate
from deskgate.locations import Locations

log = logging.getLogger(__name__)


class Pause:
    def __init__(self, gate: Gate, locations: Locations, on_change: Callable[[], None]) -> None:
        self.until: float | None = None  # as time.time(), if the pause ends by itself
        self._gate = gate
        self._locations = locations
        self._on_change = on_change
        self._timer: asyncio.TimerHandle | None = None

    def restore(self) -> None:
        self._put_in_force(self._locations.paused_until())

    def set(self, paused: bool, seconds: float = math.inf) -> None:
        until = time.time() + seconds if paused else 0
        try:
            self._locations.mark_paused(paused, until)
        except OSError as error:
            log.warning("Pause will not carry over a restart: %s", error)
        self._put_in_force(until)

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _put_in_force(self, until: float) -> None:
        self.stop_timer()
        left = until - time.time()
        self.until = until if 0 < left < math.inf else None
        self._gate.settings.paused = left > 0
        self._gate.approvals.hold(left > 0)
        if self.until:
            wait = min(left, LOOK_AT_CLOCK_SECONDS)
            self._timer = asyncio.get_running_loop().call_later(wait, self._put_in_force, until)
        self._on_change()
