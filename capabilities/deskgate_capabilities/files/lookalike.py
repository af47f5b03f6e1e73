"""Finds the file a caller means when its name has characters that nobody types.

macOS, for one, puts a narrow no-break space in the name of every screenshot.
"""

import os
import unicodedata
from contextlib import suppress

from deskgate.errors import CallError
from deskgate.gate.endpoint import Result
from deskgate.text import visible
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.files.opening import Directory

_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011\u2013\u2014", "''\"\"----", "\ufe0f")
_MOST = 8


def lookalikes(guard: Guard, place: Place, *, follow_last: bool = True) -> list[Place]:
    """The places that the caller may know of and whose path reads like that of a missing one."""
    if os.path.lexists(place.path):
        return []
    paths = [place.roots[0].route().real]
    for name in place.inside.split("/"):
        paths = [path for parent in paths for path in _entries_like(parent, name)][:_MOST]
    found = []
    for path in paths:
        with suppress(CallError):
            near = guard.resolve(shown(path), follow_last=follow_last)
            if near.decision("files.read") != "deny":
                found.append(near)
    return found


def ambiguous(place: Place, candidates: list[Place]) -> CallError:
    names = ", ".join(visible(each.label) for each in candidates)
    return CallError(
        "ambiguous",
        f"{place.label} does not exist, and several names look like it: {names}. Pass one exactly.",
        candidates=[each.label for each in candidates],
    )


def real_name(place: Place) -> Result:
    """The fields that tell a caller which file stood in for the one it named."""
    return {"real_path": place.label, "note": f"The real name is {visible(place.label)}"}


def _entries_like(parent: str, name: str) -> list[str]:
    try:
        with Directory(parent) as directory:
            names = directory.entries()
    except OSError:
        return []
    plain = _plain(name)
    like = [name] if name in names else sorted(each for each in names if _plain(each) == plain)
    return [os.path.join(parent, each) for each in like]


def _plain(name: str) -> str:
    if name.isascii():
        return name
    plain = unicodedata.normalize("NFKC", name).translate(_PLAIN)
    return "".join(each for each in plain if unicodedata.category(each) != "Cf")
