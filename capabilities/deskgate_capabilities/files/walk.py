"""Walks a tree as a caller may see it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass

from deskgate.gate.endpoint import Result
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.names import shown
from deskgate_capabilities.files.opening import Directory
from deskgate_capabilities.files.stalls import Stalled, unless_stalled
from deskgate_capabilities.files.system import Kind

DEEPEST = 100  # each level holds a descriptor open
_EXAMPLES = 5


class Skipped:
    """What a walk passed over, by cause. Hidden entries are never among them."""

    def __init__(self) -> None:
        self.stopped = ""  # why the walk ended early, and what to do about it
        self._counts: dict[str, int] = {}
        self._examples: dict[str, list[str]] = {}

    def add(self, cause: str, path: str | None = None) -> None:
        self._counts[cause] = self._counts.get(cause, 0) + 1
        if path and len(examples := self._examples.setdefault(cause, [])) < _EXAMPLES:
            examples.append(shown(path))

    def as_fields(self) -> Result:
        causes = {
            cause: {"count": count, "examples": self._examples.get(cause, [])}
            for cause, count in self._counts.items()
        }
        fields: Result = {"skipped": causes, "stopped": self.stopped}
        return {name: value for name, value in fields.items() if value}


@dataclass(slots=True)
class Visit:
    directory: Directory  # open until the walk has left it
    place: Place
    prefix: str  # from the start of the walk to this directory's entries: "" or "src/app/"
    depth: int  # 1 for the start
    entries: dict[str, Kind]  # remove a directory from these to stay out of it

    def status(self, name: str) -> os.stat_result | None:
        if self.entries[name] != "directory":
            return self.directory.status(name)
        return unless_stalled(os.path.join(self.place.path, name), self.directory.status, name)


def readable_tree(start: Place, skipped: Skipped) -> Iterator[Visit]:
    """Each directory, parents first, without what is hidden or needs a permission of its own."""
    for visit in _tree(start, skipped):
        for name in visit.place.notable(visit.entries):
            child = visit.place.child(name, visit.entries[name] == "directory")
            if child.hidden:
                del visit.entries[name]
            elif (decision := child.decision("files.read")) == "deny":
                del visit.entries[name]
                skipped.add("denied")
            elif decision == "ask" and child.roots != start.roots:
                del visit.entries[name]
                skipped.add("needs_own_call", visit.prefix + name)
            elif not child.roots[0].is_online():
                del visit.entries[name]
                skipped.add("offline", visit.prefix + name)
        yield visit


def _tree(start: Place, skipped: Skipped) -> Iterator[Visit]:
    def below(visit: Visit) -> Iterator[Visit]:
        yield visit
        for name in sorted(name for name, kind in visit.entries.items() if kind == "directory"):
            place, path = visit.place.child(name, True), visit.prefix + name
            cause = "too_deep"
            if visit.depth < DEEPEST:
                cause = "unreadable"
                try:
                    with unless_stalled(place.path, visit.directory.enter, name) as inner:
                        if not _is_private(inner, place):
                            entries = inner.entries()
                            yield from below(
                                Visit(inner, place, f"{path}/", visit.depth + 1, entries)
                            )
                            continue
                except Stalled:
                    cause = "offline"
                except OSError:
                    pass
            skipped.add(cause, path)

    with Directory(start.path) as directory:
        yield from below(Visit(directory, start, "", 1, directory.entries()))


def _is_private(directory: Directory, place: Place) -> bool:
    status = os.stat(directory.path if directory.descriptor is None else directory.descriptor)
    return place.landmarks.home.private.includes(status)
