"""What only a GUI toolkit can do for a capability. The tray app supplies it; headless has none."""

from collections.abc import Mapping
from typing import Protocol

TEXT = "text/plain;charset=utf-8"
HTML = "text/html"
PNG = "image/png"
URI_LIST = "text/uri-list"


class Toolkit(Protocol):
    """Its methods are awaited on the service's loop, and fail with `CallError`.

    The caller sets the deadline. Work that is cancelled before its turn is never done.
    """

    async def clipboard_types(self) -> list[str]:
        """Those of the four types above that can be read, and the system's own names for more."""

    async def read_clipboard(self, mime_type: str) -> bytes:
        """The clipboard as one of the four types, with text in UTF-8."""

    async def write_clipboard(self, contents: Mapping[str, bytes]) -> None:
        """Replace the clipboard with one item, given as any of TEXT, HTML and PNG."""

    async def show_message(self, title: str, text: str) -> bool:
        """Show plain text beside the tray icon. False: there is no tray."""

    async def prompt_last_seen(self) -> float:
        """The `time.monotonic()` since which no prompt has been on the screen; `inf` if one is."""
