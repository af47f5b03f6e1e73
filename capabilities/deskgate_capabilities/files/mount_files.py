"""Finds the files that the mounts' command lines name, which run at their next start."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import suppress

from deskgate.config.model import Config, Mount
from deskgate.config.mounts import VARIABLE
from deskgate_capabilities.files.links import Route
from deskgate_capabilities.files.names import folded_path, is_within
from deskgate_capabilities.files.observations import Observations
from deskgate_capabilities.files.stalls import Stalled

# After one of these, as in `uv --directory DIR run server.py`, paths start from there.
_CHANGES_DIRECTORY = ("--directory", "--cwd", "--dir", "--prefix", "-C")


def mount_files(config: Config) -> dict[str, Route]:
    """Each as it is named, and where that leads. It need not exist: creating it would do as well.

    A directory is left out, since it is usually what the server works on.
    """
    seen, files = Observations(), {}
    for path in (each for mount in config.mounts.values() for each in _named(mount)):
        with suppress(Stalled, ValueError):  # on a dead drive, or no path at all
            route = seen.follow(path)
            if not ((status := seen.status(route.real)) and stat.S_ISDIR(status.st_mode)):
                files[path] = route
    return files


def touches_a_mount_file(path: str, config: Config) -> bool:
    """Whether `path` is or holds one of them, or a link on the way to one."""
    folded = folded_path(path)
    return any(
        is_within(folded_path(each), folded)
        for route in mount_files(config).values()
        for each in (route.real, *route.aliases)
    )


def _named(mount: Mount) -> Iterator[str]:
    cwd = _expanded(mount.cwd or "~")
    if not (mount.command and os.path.isabs(cwd)):
        return
    if os.path.dirname(command := _expanded(mount.command)):
        yield os.path.join(cwd, command)
    words = []
    for word in mount.args:
        words += word.split("=", 1) if word.startswith("-") else [word]
    for before, word in zip(["", *words], words, strict=False):
        if word.startswith("-"):
            continue
        path = os.path.join(cwd, _expanded(word))
        if before in _CHANGES_DIRECTORY:
            cwd = path
        yield path


def _expanded(text: str) -> str:
    def value_of(found: re.Match[str]) -> str:
        return os.environ.get(found["name"] or "") or _expanded(found["default"] or "")

    return os.path.expanduser(VARIABLE.sub(value_of, text))
