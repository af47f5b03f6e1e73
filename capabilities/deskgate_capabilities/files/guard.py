"""The one guard between a caller's path and the disk. It blocks, so use it in a worker thread.

    guard = Guard(locations, context)       # one for each call: it is a snapshot
    place = guard.resolve("projects/a.txt") # raises not_exposed, offline or invalid
    place.path, place.folder, place.label   # the real path, the innermost folder, "projects/a.txt"
    place.effect("files.read")              # for the Plan
    with open_file(place) as file: ...      # from `opening`: safe against a swapped link

To judge what a directory holds, ask which of its names are worth a look, then look at those:

    for name in place.notable(names):
        child = place.child(name, is_directory)
        child.hidden, child.runs_by_itself, child.decision("files.write")

Every other name is just like `place` itself.
"""

import functools
import os
import re
import stat
import sys
from collections.abc import Iterator

from deskgate.errors import CallError
from deskgate.gate.endpoint import Context
from deskgate.locations import Locations
from deskgate.text import shortened, suggestion
from deskgate_capabilities.files.home import current_home
from deskgate_capabilities.files.links import windows_problem
from deskgate_capabilities.files.names import folded, folded_path, is_within, shown, unshown
from deskgate_capabilities.files.observations import Observations
from deskgate_capabilities.files.place import Landmarks, Place
from deskgate_capabilities.files.roots import Root

__all__ = ["Guard", "Place", "not_exposed"]

LONGEST_PATH = 4096


class Guard:
    def __init__(self, locations: Locations, context: Context) -> None:
        self.roots = [Root(name, each.path) for name, each in context.config.folders.items()]
        self.context = context
        self._home = current_home(locations)
        self._landmarks = Landmarks(context, self.roots, self._home)
        self.private = self._home.private

    def resolve(self, given: str, *, follow_last: bool = True, directory: bool = False) -> Place:
        """Where a caller's path leads, which need not exist.

        Without `follow_last` a final link stands for itself, as it does in a move or a delete.
        `directory` says what a missing path is going to be.
        """
        path = self._absolute(given)
        self._check_reachable(path, given)
        seen = Observations()
        route = seen.follow(path, last=follow_last)
        status = seen.status(route.real)
        place = self.place_at(route.real, stat.S_ISDIR(status.st_mode) if status else directory)
        aliases = [self.place_at(alias, is_directory=True) for alias in route.aliases]
        if (
            not place.roots
            or place.hidden
            or any(alias.hidden for alias in aliases)
            # So that the answer for a hidden name does not depend on whether it exists.
            or (status is None and self.place_at(route.real, not directory).hidden)
            or self._has_other_name(route.real, seen)
        ):
            raise not_exposed(given)
        _check_online(place.roots[0])
        place.runs_by_itself |= any(alias.runs_by_itself for alias in aliases)
        return place

    def place_at(self, real: str, is_directory: bool) -> Place:
        """Judges a path that holds no links, without refusing it: see `hidden` and `roots`."""
        drive, rest = os.path.splitdrive(real)
        place = Place.top(drive + os.sep, self._landmarks)
        names = [name for name in rest.split(os.sep) if name]
        for count, name in enumerate(names, start=1):
            place = place.child(name, is_directory or count < len(names))
        return place

    def is_fixed(self, place: Place) -> bool:
        """Whether putting something else here would redirect an exposed folder or our own files,
        or cut the link by which a secret is known.
        """
        path = folded_path(place.path)
        fixed = (*self.fixed_paths, *self._home.links_to_secrets)
        return any(is_within(each, path) for each in fixed)

    @functools.cached_property
    def fixed_paths(self) -> set[str]:
        """Folded: the exposed folders, Deskgate's own files, and each link that leads to them."""
        routes = [root.route() for root in self.roots]
        paths = [path for route in routes for path in (route.real, *route.aliases)]
        return set(map(folded_path, [*paths, *self.private.paths, *self.private.aliases]))

    def _absolute(self, given: str) -> str:
        if len(given) > LONGEST_PATH:
            raise CallError("too_large", f"A path has at most {LONGEST_PATH} characters.")
        path = unshown(given)
        try:
            valid = b"\0" not in os.fsencode(path)
        except UnicodeError:
            valid = False
        if not (path and valid):
            raise CallError("invalid", "The path is empty, or holds a character that none can.")
        first, _, rest = path.replace(os.sep, "/").partition("/")
        folders = self.context.config.folders
        if first == "~":
            path = f"{os.path.expanduser('~')}/{rest}"
        elif first in folders:
            path = f"{folders[first].path}/{rest}"
        elif not (os.path.isabs(path) or os.path.splitdrive(path)[0]):
            advice = suggestion(first, folders) if folders else "No folder is exposed yet."
            raise CallError(
                "not_exposed",
                f'"{shortened(shown(given))}" is not exposed. A path is absolute, or starts with '
                f"~ or a folder's name. {advice}",
            )
        if sys.platform == "win32" and (problem := windows_problem(path)):
            raise CallError("invalid", f"The path cannot be used: {problem}.")
        return path

    def _check_reachable(self, path: str, given: str) -> None:
        """Judges by spelling alone, where merely looking at the path could do harm."""
        path = os.path.normcase(os.path.normpath(path))
        holding = [
            each for each in self.roots if is_within(path, os.path.normcase(each.configured))
        ]
        if holding:
            _check_online(max(holding, key=lambda root: len(root.configured)))
        elif path.startswith("\\\\") and not any(
            is_within(path, os.path.normcase(root.route().real)) for root in self.roots
        ):
            raise not_exposed(given)  # Windows would offer that server the person's credentials

    def _has_other_name(self, real: str, seen: Observations) -> bool:
        """Whether the path goes through a disguise that following links does not remove."""
        for path in _upwards(real):
            if status := seen.status(path):
                if self.private.includes(status):
                    return True
                # FAT and SMB answer to a short name, such as ENV~1, that they do not list.
                parent, _, name = path.rpartition(os.sep)
                is_short = "~" in name and re.search(r"~\w", name)
                names = seen.entries(parent + os.sep) if is_short else ()
                if names and folded(name) not in map(folded, names):
                    return True
        return False


def not_exposed(given: str) -> CallError:
    return CallError(
        "not_exposed",
        f'"{shortened(shown(given))}" is not exposed: it is outside the exposed folders, or '
        "hidden. /files/folders lists them, and only the person can change that.",
    )


def _check_online(root: Root) -> None:
    if not root.is_online():
        raise CallError(
            "offline",
            f'The folder "{root.name}" is missing or does not answer. '
            "It works again as soon as it is back.",
        )


def _upwards(path: str) -> Iterator[str]:
    while (parent := os.path.dirname(path)) != path:
        yield path
        path = parent
