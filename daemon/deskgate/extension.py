"""A part of the service that comes and goes with the config: the mounts, plugins or hub."""

from collections.abc import Sequence

from deskgate.config.model import Config
from deskgate.gate.endpoint import Capability
from deskgate.listeners import Listeners
from deskgate.status import Status
from deskgate.tokens import Tokens


class Extension:
    """Used on the service's loop. It costs nothing, imports included, until it is configured."""

    def __init__(self) -> None:
        # Tell these when `capabilities` or `add_status` would answer differently.
        self.catalog_changed: Listeners[None] = Listeners()
        self.status_changed: Listeners[None] = Listeners()

    def start(self, tokens: Tokens) -> None:
        """Comes before the first config."""

    def apply(self, config: Config) -> None:
        """Returns at once; slow work goes on in the background."""

    def token_changed(self, name: str) -> None:
        pass

    def capabilities(self) -> Sequence[Capability]:
        return ()

    def add_status(self, status: Status) -> Status:
        """With its own field filled in, and its troubles added to `problems`."""
        return status

    async def stop(self) -> None:
        pass
