"""Keeps an agent from burying the person in notifications or windows."""

import math
import time
from collections.abc import Callable

from deskgate.errors import CallError

_WINDOW_SECONDS = 60
# A caller picks its own name, so there is a ceiling over all of them too.
_CALLERS_IN_ALL = 3


class RateLimit:
    """Use it on the service's loop."""

    def __init__(
        self, what: str, per_minute: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._what = what
        self._per_minute = per_minute
        self._clock = clock
        self._uses: list[tuple[float, str]] = []

    def take(self, caller: str) -> None:
        now = self._clock()
        self._uses = [use for use in self._uses if now - use[0] < _WINDOW_SECONDS]
        own = [use for use in self._uses if use[1] == caller]
        for uses, most in (own, self._per_minute), (self._uses, self._per_minute * _CALLERS_IN_ALL):
            if len(uses) >= most:
                seconds = math.ceil(uses[0][0] + _WINDOW_SECONDS - now)
                raise CallError(
                    "busy",
                    f"The limit of {most} {self._what} a minute is reached. "
                    f"Try again in {seconds} s.",
                    retry_seconds=seconds,
                )
        self._uses.append((now, caller))
