"""Finds and imports plugins. All of it blocks."""

import importlib
from typing import TYPE_CHECKING, NamedTuple

from deskgate.errors import DeskgateError
from deskgate.gate.endpoint import Capability
from deskgate.text import suggestion

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

GROUP = "deskgate.capabilities"


class PluginError(DeskgateError):
    pass


class InstalledPlugin(NamedTuple):
    name: str
    package: str
    version: str
    summary: str


def installed() -> list[InstalledPlugin]:
    """Runs none of their code."""
    return sorted(
        InstalledPlugin(
            each.name, dist.name, dist.version, str(dist.metadata.json.get("summary", ""))
        )
        for each in _entry_points()
        if (dist := each.dist)
    )


def imported(name: str) -> Capability:
    entry_point = located(name)
    capability = entry_point.load()
    if not isinstance(capability, Capability):
        raise PluginError(f"{entry_point.value} is not a Capability.")
    return capability


def located(name: str) -> "EntryPoint":
    """Runs none of its code."""
    known = _entry_points()
    found = list(known.select(name=name))
    if not found:
        advice = suggestion(name, known.names) if known else "Install it, then restart."
        raise PluginError(f"It is not installed in Deskgate's Python. {advice}")
    if len(found) > 1:
        # Whichever came first on the path would run under a name that the person trusts.
        packages = " and ".join(sorted(each.dist.name for each in found if each.dist))
        raise PluginError(f"Both {packages} have a plugin of this name. Uninstall one.")
    return found[0]


def _entry_points() -> "EntryPoints":
    from importlib.metadata import entry_points  # slow, and most people have no plugin

    importlib.invalidate_caches()  # it may have been installed since the app started
    return entry_points(group=GROUP)
