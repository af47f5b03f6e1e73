"""How each kind of desktop lists, reads and replaces its clipboard."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from deskgate.errors import CallError
from deskgate_capabilities.desktop import programs
from deskgate_capabilities.desktop.session import (
    NO_DISPLAY,
    NO_TRAY_APP,
    Unavailable,
    current_session,
    missing_program,
)
from deskgate_capabilities.toolkit import TEXT, Toolkit

_LONGEST_TYPE_LIST = 256 * 1024
_READ_BACK_SECONDS = 1.5
_READ_BACK_PAUSE_SECONDS = 0.02

_LIST_PASTEBOARD_TYPES = """
ObjC.import("AppKit");
(ObjC.deepUnwrap($.NSPasteboard.generalPasteboard.types) || []).join("\\n")
"""


class Backend(Protocol):
    holds_several_types: bool

    async def types(self) -> list[str]: ...

    async def read(self, type_name: str, most_bytes: int) -> bytes | None:
        """None: the clipboard does not hold this type, or no longer does."""

    async def write(self, contents: Mapping[str, bytes]) -> None: ...


def find_backend(toolkit: Toolkit | None) -> Backend | Unavailable:
    """This desktop's clipboard, or the reason why it is out of reach."""
    # Qt is no use on Linux: under Wayland it loses writes without a focused window, and under
    # X11 a frozen owner would freeze our window too.
    match current_session():
        case "wayland":
            return missing_program("wl-paste", "wl-clipboard") or WlClipboard()
        case "x11":
            return missing_program("xclip", "xclip") or Xclip()
        case "macos":
            return MacClipboard(toolkit) if toolkit else NO_TRAY_APP
        case "windows":
            return ToolkitClipboard(toolkit) if toolkit else NO_TRAY_APP
        case "none":
            return NO_DISPLAY


class ProgramClipboard(ABC):
    holds_several_types = False
    list_command: tuple[str, ...]
    complaints_of_absence: tuple[str, ...]

    @abstractmethod
    def paste_command(self, type_name: str) -> tuple[str, ...]: ...

    @abstractmethod
    def copy_command(self, type_name: str) -> tuple[str, ...]: ...

    async def types(self) -> list[str]:
        listing = await self._output(self.list_command, _LONGEST_TYPE_LIST)
        return (listing or b"").decode(errors="replace").splitlines()

    async def read(self, type_name: str, most_bytes: int) -> bytes | None:
        return await self._output(self.paste_command(type_name), most_bytes)

    async def write(self, contents: Mapping[str, bytes]) -> None:
        ((type_name, content),) = contents.items()
        command = self.copy_command(type_name)
        if await programs.feed_to(command, content) != 0:
            raise _out_of_reach(command[0])
        # The program can exit before it owns the clipboard, and without ever owning it.
        while not await self._holds(type_name, content):
            await asyncio.sleep(_READ_BACK_PAUSE_SECONDS)

    async def _holds(self, type_name: str, content: bytes) -> bool:
        # The last owner may still be the one to answer: with too much or, if frozen, never.
        with suppress(CallError, TimeoutError):
            async with asyncio.timeout(_READ_BACK_SECONDS):
                return await self.read(type_name, len(content)) == content
        return False

    async def _output(self, command: tuple[str, ...], most_bytes: int) -> bytes | None:
        outcome = await programs.read_from(command, most_bytes)
        if outcome.exit_code == 0:
            return outcome.output
        if any(words in outcome.complaint for words in self.complaints_of_absence):
            return None
        raise _out_of_reach(command[0], outcome.complaint)


class Xclip(ProgramClipboard):
    list_command = ("xclip", "-selection", "clipboard", "-out", "-target", "TARGETS")
    complaints_of_absence = ("not available", "no owner", "cannot convert")

    def paste_command(self, type_name: str) -> tuple[str, ...]:
        return self._command("-out", type_name)

    def copy_command(self, type_name: str) -> tuple[str, ...]:
        return self._command("-in", type_name)

    def _command(self, direction: str, type_name: str) -> tuple[str, ...]:
        # xclip offers one name only, and this is the one that every X11 program knows.
        target = "UTF8_STRING" if (direction, type_name) == ("-in", TEXT) else type_name
        return ("xclip", "-selection", "clipboard", direction, "-target", target)


class WlClipboard(ProgramClipboard):
    list_command = ("wl-paste", "--list-types")
    complaints_of_absence = ("No selection", "Nothing is copied", "No suitable", "not available")

    def paste_command(self, type_name: str) -> tuple[str, ...]:
        return ("wl-paste", "--no-newline", "--type", type_name)

    def copy_command(self, type_name: str) -> tuple[str, ...]:
        return ("wl-copy", "--type", type_name)


class ToolkitClipboard:
    holds_several_types = True

    def __init__(self, toolkit: Toolkit) -> None:
        self._toolkit = toolkit

    async def types(self) -> list[str]:
        return await self._toolkit.clipboard_types()

    async def read(self, type_name: str, most_bytes: int) -> bytes | None:
        content = await self._toolkit.read_clipboard(type_name)
        if len(content) > most_bytes:
            raise programs.too_large(most_bytes)
        return content

    async def write(self, contents: Mapping[str, bytes]) -> None:
        await self._toolkit.write_clipboard(contents)


class MacClipboard(ToolkitClipboard):
    async def types(self) -> list[str]:
        # Qt lists only the types it can convert, which leaves out the password managers' marker.
        command = ("/usr/bin/osascript", "-l", "JavaScript", "-e", _LIST_PASTEBOARD_TYPES)
        outcome = await programs.read_from(command, _LONGEST_TYPE_LIST)
        if outcome.exit_code != 0:
            raise _out_of_reach("osascript", outcome.complaint)
        return await super().types() + outcome.output.decode(errors="replace").splitlines()


def _out_of_reach(program: str, complaint: str = "") -> CallError:
    return CallError(
        "unavailable",
        f"{program} cannot reach the clipboard. "
        "Ask the person to restart Deskgate on their desktop.",
        excerpt=complaint,
    )
