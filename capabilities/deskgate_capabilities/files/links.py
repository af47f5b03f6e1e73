"""Where a path really leads, and which spellings Windows would take for something else."""

import ntpath
import os
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

_MOST_LINKS = 40
_DEVICE = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE
)


class Route(NamedTuple):
    real: str
    aliases: tuple[str, ...] = ()  # each link on the way, and the path as it reads through it


def link_target(path: str) -> str | None:
    try:
        return os.readlink(path)
    except OSError:
        return None


def follow(
    path: str, *, last: bool = True, target_of: Callable[[str], str | None] = link_target
) -> Route:
    """Follows the links in an absolute path that need not exist; the final one only if `last`.

    A loop of links stays in the result. Nothing opens a link, so using that result fails.
    """
    if sys.platform == "win32":
        path = os.path.normpath(path)
        parent, name = os.path.split(path)
        if not last and link_target(path) is not None:
            real = os.path.join(os.path.realpath(parent), name)
        else:
            real = os.path.realpath(path)  # also expands short names such as PROGRA~1
        return Route(real, () if real == path else (path,))
    real, rest, links = "", _names_last_first(path), 0
    aliases: list[str] = []
    while rest:
        name = rest.pop()
        if name == "..":
            real = real.rpartition("/")[0]
            continue
        here = f"{real}/{name}"
        target = target_of(here) if (rest or last) and links < _MOST_LINKS else None
        if target is None:
            real = here
            continue
        links += 1
        aliases += [here, os.path.normpath("/".join([here, *reversed(rest)]))]
        rest += _names_last_first(target)
        if target.startswith("/"):
            real = ""
    return Route(real or "/", tuple(dict.fromkeys(aliases)))


def windows_problem(path: str) -> str | None:
    """Why Windows would open something other than the file that `path` seems to name."""
    drive, rest = ntpath.splitdrive(path.replace("/", "\\"))
    if drive.startswith(("\\\\?", "\\\\.")) or rest.startswith("\\??\\"):
        return "it is a device path"
    if not drive or (drive.endswith(":") and not rest.startswith("\\")):
        return "it needs a drive and a root, as in C:\\"
    for name in rest.split("\\"):
        if ":" in name:
            return "it names an alternate data stream"
        if _DEVICE.fullmatch(name):
            return "it names a device"
        if name.endswith((".", " ")) and name not in (".", ".."):
            return "Windows drops the dot or space at the end of a name"
        if re.search(r'[<>"|?*\x00-\x1f]', name):
            return "it holds a character that Windows does not allow in a name"
    return None


def _names_last_first(path: str) -> list[str]:
    return [name for name in reversed(path.split("/")) if name not in ("", ".")]
