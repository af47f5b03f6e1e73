"""Deadlines go by the wall clock, which unlike the monotonic one runs on during sleep."""

import time

_JITTER_SECONDS = 1


class Setbacks:
    """Notices that the wall clock was set back, which must not put a deadline off."""

    def __init__(self) -> None:
        self._lead = _lead()

    def since_last_look(self) -> float:
        """In seconds."""
        before, self._lead = self._lead, _lead()
        return before - self._lead if before - self._lead > _JITTER_SECONDS else 0


def _lead() -> float:
    return time.time() - time.monotonic()
