"""What only a GUI toolkit can do for a capability. The tray app supplies it; headless has none."""

from typing import Protocol


class Toolkit(Protocol):
    """Its methods are awaited on the service's loop, and fail with `CallError`."""
