"""The entry that makes a host start the relay, and how to tell it from somebody else's."""

import os
from pathlib import PureWindowsPath
from typing import Any

from deskgate.errors import DeskgateError
from deskgate.system.run_folder import deskgate_home
from deskgate_installers.hosts.known import Host
from deskgate_installers.hosts.settings import ENTRY_NAME, Settings
from deskgate_installers.programs import is_runnable, relay_program


class ForeignEntry(DeskgateError):
    """The entry may well work, but it is not this instance's."""


def new_entry(host: Host) -> dict[str, Any]:
    entry: dict[str, Any] = {"type": "stdio"} if host.wants_type else {}
    entry |= {"command": relay_program(), "args": []}
    if home := deskgate_home():
        entry["env"] = {"DESKGATE_HOME": home}
    return entry


def own_entry(settings: Settings) -> dict[str, Any] | None:
    """None if there is no entry. Raises if there is one that is not this instance's to change."""
    entry = settings.entry
    if entry is None:
        return None
    # A Windows path splits at both kinds of slash.
    if not isinstance(entry, dict) or (
        PureWindowsPath(str(entry.get("command"))).stem.lower() != "deskgate-mcp"
    ):
        raise ForeignEntry(
            f'{settings.file} has a server named "{ENTRY_NAME}" whose command is not '
            "deskgate-mcp. Rename or delete it there, and try again."
        )
    if (home := _home_of(entry)) != deskgate_home():
        setting = f"DESKGATE_HOME={home}" if home else "DESKGATE_HOME unset"
        raise ForeignEntry(
            f"{settings.host.title} is connected to another instance of Deskgate. "
            f"To disconnect it, run `deskgate host remove {settings.host.name}` with {setting}."
        )
    return entry


def is_connected(settings: Settings) -> bool:
    """Raises if there is an entry through which the host will not reach this instance."""
    entry = own_entry(settings)
    if entry is None:
        return False
    if not is_runnable(entry["command"]):
        raise DeskgateError(
            f"Its entry names {entry['command']}, which is gone. Add the host again to repair it."
        )
    return True


def is_switched_off(settings: Settings) -> bool:
    entry = settings.entry or {}
    return entry.get("disabled") is True or entry.get("enabled") is False


def _home_of(entry: dict[str, Any]) -> str | None:
    environment = entry.get("env")
    home = environment.get("DESKGATE_HOME") if isinstance(environment, dict) else None
    return os.path.realpath(os.path.expanduser(str(home))) if home else None
