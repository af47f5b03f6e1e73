"""When to try again. No I/O."""

import random
from dataclasses import dataclass

from deskgate.mdp.failures import ConnectionFailed, Evicted, SessionLost

# A connection that ends sooner is a failed attempt, or accept-and-drop would be a hot loop.
_STEADY_SECONDS = 5
# A twin comes straight back for its place; a restart or an expiry does not repeat this soon.
_TWIN_SECONDS = 20
_LONGEST_STANDBY = 20  # times `evicted_delay`


@dataclass(frozen=True, slots=True, kw_only=True)
class Reconnect:
    """How a client stays connected. Times are in seconds."""

    enabled: bool = True
    initial_delay: float = 0.25  # before the second retry; the first is at once
    multiplier: float = 2
    max_delay: float | None = None  # None: 5 on loopback, 30 beyond
    max_attempts: int | None = None  # retries in a row before stopping
    evicted_delay: float = 30  # doubles with every eviction
    ping_interval: float = 20  # silence after which the server is pinged
    timeout: float = 15  # for connecting, registering, and the answer to a ping


class Backoff:
    def __init__(self, options: Reconnect, *, loopback: bool) -> None:
        self._options = options
        self._longest = options.max_delay or (5 if loopback else 30)
        self._step = 0.0
        self._standby = options.evicted_delay
        self._contested = False
        self.attempt = 0

    def after(
        self, failure: ConnectionFailed, connected_for: float
    ) -> tuple[ConnectionFailed, float | None]:
        """What the failure means given those before it, and the delay; None to give up."""
        options = self._options
        if connected_for >= _STEADY_SECONDS:
            self.attempt, self._step = 0, 0
        if isinstance(failure, SessionLost) and self._contested and connected_for < _TWIN_SECONDS:
            failure = Evicted()
        self._contested = isinstance(failure, SessionLost | Evicted)
        if not options.enabled or self.attempt == options.max_attempts:
            return failure, None

        self.attempt += 1
        if isinstance(failure, Evicted):
            delay = self._standby
            self._standby = min(2 * delay, _LONGEST_STANDBY * options.evicted_delay)
            return failure, delay * random.uniform(1, 1.2)
        if not self._contested:
            self._standby = options.evicted_delay
        delay = self._step
        self._step = min(delay * options.multiplier or options.initial_delay, self._longest)
        return failure, delay * random.uniform(0.5, 1)
