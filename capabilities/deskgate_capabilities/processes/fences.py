"""Scans a folder for what a confined command must not read, change or move."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from deskgate.config.model import DECISIONS, Action
from deskgate.locations import Locations
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.hooks import hook_directories
from deskgate_capabilities.files.links import follow
from deskgate_capabilities.files.mount_files import mount_files
from deskgate_capabilities.files.names import is_within, shown
from deskgate_capabilities.files.observations import shows_next_change

_NAMED_IN_A_NOTICE = 10
IN_A_PACKAGE = re.compile(r"(^|/)(node_modules|site-packages)/")

Stamp = tuple[int, int, int]  # differs once a directory's entries have changed


@dataclass
class Fences:
    """Absolute paths within the folder, with no link before their last name."""

    unreadable: set[str] = field(default_factory=set)
    read_only: set[str] = field(default_factory=set)
    unmovable: set[str] = field(default_factory=set)  # directories and links that lead to those
    running: dict[str, str] = field(default_factory=dict)  # with the target, if it is a link
    caveat: str = ""
    directories: dict[str, tuple[Place, Stamp | None]] = field(default_factory=dict)


def fences_for(guard: Guard, root: Place) -> Fences:
    """Looks at the whole folder every time: a remembered scan would miss a new secret."""
    if any(is_within(path, root.path) for path in guard.private.paths):
        Locations.usual().create()  # or a command could write the config of a later start
    fences = Fences()

    def enters(directory: Place, status: os.stat_result) -> bool:
        if directory.path in fences.unreadable:
            return False
        fences.directories[directory.path] = directory, _stamp(status)
        return True

    for place, is_link in _exceptions(guard, [root], enters):
        if place.runs_by_itself:
            fences.running[place.path] = _target(place.path) if is_link else ""
        if place.hidden or _is_stricter(place, root, "files.read"):
            path = _hold_route(place.path, root.path, fences) if is_link else place.path
            if path and not (is_link and os.path.isdir(path)):  # its entries have their own names
                fences.unreadable.add(path)
        elif place.runs_by_itself or _is_stricter(place, root, "files.write"):
            if is_link:
                _protect_target(place.path, root.path, fences)
            else:
                fences.read_only.add(place.path)
            if place.path.endswith("/.git/config"):
                for hooks in hook_directories(place.path.removesuffix("/.git/config")):
                    _protect_target(hooks, root.path, fences)
    for path, route in mount_files(guard.context.config).items():
        if any(is_within(each, root.path) for each in (route.real, *route.aliases)):
            _protect_target(path, root.path, fences)
        if is_within(route.real, root.path):
            fences.running[route.real] = _target(route.real)  # to notice it if it appears
    _hold_landmarks(guard, root, fences)
    closed, covered = fences.unreadable, fences.unreadable | fences.read_only
    fences.unreadable = {path for path in closed if closed.isdisjoint(_above(path, root.path))}
    fences.read_only = {
        path for path in fences.read_only - closed if covered.isdisjoint(_above(path, root.path))
    }
    for path in (*fences.unreadable, *fences.read_only, *fences.unmovable):
        fences.unmovable.update(_above(path, root.path))
    fences.unmovable.discard(root.path)
    return fences


def notice_of_changes(guard: Guard, root: Place, before: Fences) -> str:
    """Names the files that run by themselves and were not there before the command."""
    changed = {
        path: place
        for path, (place, stamp) in before.directories.items()
        if _may_have_changed(path, stamp) and os.path.isdir(path) and os.path.realpath(path) == path
    }

    def enters(directory: Place, _: os.stat_result) -> bool:
        if directory.path in before.directories:
            return changed.get(directory.path) is directory  # once, and not again from its parent
        return directory.path not in before.unreadable

    now = {path: _target(path) for path, was in before.running.items() if was}
    for place, is_link in _exceptions(guard, list(changed.values()), enters):
        if place.runs_by_itself:
            now[place.path] = _target(place.path) if is_link else ""
    new = {path for path in now if now[path] != before.running.get(path) and os.path.lexists(path)}
    names = [
        shown(f"{root.folder}{path.removeprefix(root.path)}")
        for path in sorted(new, key=lambda path: (path.count("/"), path))
        if new.isdisjoint(_above(path, root.path))
    ]
    if not names:
        return ""
    listed = ", ".join(names[:_NAMED_IN_A_NOTICE])
    more = f" and {len(names) - _NAMED_IN_A_NOTICE} more" if names[_NAMED_IN_A_NOTICE:] else ""
    return f"While a command ran, files appeared that can later run by themselves: {listed}{more}."


def _exceptions(
    guard: Guard, waiting: list[Place], enters: Callable[[Place, os.stat_result], bool]
) -> Iterator[tuple[Place, bool]]:
    """Each entry that may differ from its directory, parents first, and whether it is a link.

    Unlike the file endpoints' walk this also finds sockets and pipes, which lead to programs
    outside, and the links among files that run by themselves.
    """
    own_inodes = set()
    for path in guard.private.paths:
        with suppress(OSError):
            own_inodes.add(os.stat(path).st_ino)
    while waiting:
        directory = waiting.pop()
        try:
            status = os.lstat(directory.path)
            if guard.private.includes(status):
                directory.hidden = True
                yield directory, False
            if not enters(directory, status):
                continue
            # Through ".", since one that can be listed but not entered would conceal its links.
            with os.scandir(f"{directory.path}/.") as listing:
                entries = list(listing)
        except FileNotFoundError:
            continue
        except OSError:  # nobody knows what it holds, and a command could unlock it
            directory.hidden = directory.runs_by_itself = True
            yield directory, False
            continue
        notable = directory.notable([entry.name for entry in entries])
        for entry in entries:
            name = entry.name
            is_file = entry.is_file(follow_symlinks=False)
            if is_file and name not in notable and entry.inode() not in own_inodes:
                continue
            is_link, is_directory = entry.is_symlink(), entry.is_dir(follow_symlinks=False)
            place = directory.child(name, is_directory)
            if place.runs_by_itself and IN_A_PACKAGE.search(directory.inside):
                # The hooks and editor settings that a package came with are not in force.
                place.runs_by_itself = directory.runs_by_itself
            is_closed = not (is_link or is_directory) and (not is_file or _is_own(guard, entry))
            place.hidden |= is_closed
            if is_closed or name in notable or (is_link and place.runs_by_itself):
                yield place, is_link
            if is_directory:
                waiting.append(place)


def _is_own(guard: Guard, entry: os.DirEntry[str]) -> bool:
    try:
        return guard.private.includes(entry.stat(follow_symlinks=False))
    except OSError:
        return False


def _is_stricter(place: Place, root: Place, action: Action) -> bool:
    return DECISIONS.index(place.decision(action)) > DECISIONS.index(root.decision(action))


def _hold_route(link: str, root: str, fences: Fences) -> str | None:
    """Holds each link on the way in place, and gives their target if the folder has it."""
    route = follow(link)
    for alias in route.aliases:
        if is_within(alias, root) and _is_plain_link(alias):
            fences.unmovable.add(alias)
    return route.real if is_within(route.real, root) and os.path.exists(route.real) else None


def _protect_target(link: str, root: str, fences: Fences) -> None:
    target = _hold_route(link, root, fences)
    if target and target not in fences.read_only:
        fences.read_only.add(target)
        # A linked directory of hooks often holds links to scripts elsewhere.
        for directory, inner, files in os.walk(target):
            for path in filter(os.path.islink, (f"{directory}/{name}" for name in inner + files)):
                _protect_target(path, root, fences)


def _is_plain_link(path: str) -> bool:
    return os.path.islink(path) and follow(path, last=False).real == path


def _hold_landmarks(guard: Guard, root: Place, fences: Fences) -> None:
    """A link put in place of an exposed folder, or of Deskgate's config, would redirect it."""
    routes = [each.route() for each in guard.roots]
    paths = [path for route in routes for path in (route.real, *route.aliases)]
    for path in (*paths, *guard.private.paths, *guard.private.aliases):
        above = list(_above(path, root.path))
        if (
            not above
            or not fences.unreadable.isdisjoint([path, *above])
            or any(map(os.path.islink, above))
        ):
            continue
        if os.path.lexists(path):
            fences.unmovable.add(path)
        else:  # a gap, which only its directory can protect
            holder = next(filter(os.path.isdir, above))
            fences.read_only.add(holder)
            fences.caveat = (
                f"{shown(holder)} is read-only because Deskgate's settings lead through "
                f"{shown(path)}, which is missing. Tell the person."
            )


def _above(path: str, root: str) -> Iterator[str]:
    """The directories that hold `path`, from the nearest up to `root`."""
    while path != root and is_within(path, root):
        yield (path := os.path.dirname(path))


def _target(link: str) -> str:
    real = follow(link).real
    return real if os.path.exists(real) else f"{real} (missing)"


def _stamp(directory: os.stat_result) -> Stamp | None:
    if not shows_next_change(directory):
        return None
    return directory.st_ino, directory.st_ctime_ns, directory.st_mtime_ns


def _may_have_changed(directory: str, before: Stamp | None) -> bool:
    try:
        return before is None or before != _stamp(os.lstat(directory))
    except OSError:
        return False
