"""Goes through what a move, copy or delete touches, and judges each entry at both ends."""

import hashlib
import os

from deskgate.errors import CallError
from deskgate.gate.endpoint import Preview
from deskgate.text import byte_size, visible
from deskgate_capabilities.files.changing.draft import Draft
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.opening import Directory, explaining, parent_of
from deskgate_capabilities.files.system import kind_of
from deskgate_capabilities.files.walk import DEEPEST

MOST_ENTRIES = 500_000
_MOST_SHOWN = 40


class Survey:
    """Of the entry at `path`, which is taken from `source`, put at `destination`, or both.

    `source` is None for what comes out of the undo store. With `copying` the source stays.

    A copy or a removal leaves out what is hidden or protected. A move takes along what is hidden,
    provided that it stays so, in the same exposed folder; otherwise it is refused.
    """

    def __init__(
        self,
        draft: Draft,
        path: str,
        source: Place | None,
        destination: Place | None,
        *,
        copying: bool = False,
    ) -> None:
        self.files = self.directories = self.size = self.left_out = 0
        self.included: dict[str, None] = {}  # paths from the entry, each starting with "/"
        self.parts: list[str] = []  # if any was left out, the largest of them that are whole
        self._draft = draft
        self._source = source
        self._copying = copying
        self._moving = bool(source and destination) and not copying
        self._hidden_moved = 0
        self._running: list[str] = []
        self._state = hashlib.sha256()
        subject = source or destination
        assert subject
        self._label = subject.label
        with explaining(self._label), parent_of(path) as (directory, name):
            self._device = os.lstat(directory.at(name), dir_fd=directory.descriptor).st_dev
            self._visit(directory, name, "", source, destination)
        self.parts.sort()
        draft.other_state.append(self._state.digest())

    def __str__(self) -> str:
        counts = [f"{self.files:,} {'file' if self.files == 1 else 'files'}"]
        if count := self.directories:
            counts.append(f"{count:,} {'directory' if count == 1 else 'directories'}")
        return f"{' and '.join(counts)}, {byte_size(self.size)}"

    def preview(self, heading: str) -> Preview:
        lines = [f"{visible(heading)}: {self}"]
        if self.left_out:
            lines.append(f"Left as it is, being hidden, protected or special: {self.left_out:,}")
        if self._hidden_moved:
            lines.append(f"Also moved, and still hidden: {self._hidden_moved:,}")
        lines += [f"Runs by itself: {visible(label)}" for label in self._running]
        paths = sorted(filter(None, self.included))
        lines += ["", *(visible(path[1:]) for path in paths[:_MOST_SHOWN])]
        if len(paths) > _MOST_SHOWN:
            lines.append(f"… and {len(paths) - _MOST_SHOWN:,} more")
        return Preview("text", "\n".join(lines).rstrip())

    def _visit(
        self, parent: Directory, name: str, inside: str, source: Place | None, to: Place | None
    ) -> None:
        """`source` and `to` are the entry's own places if it is a directory."""
        if (status := parent.status(name)) is None:
            return
        kind = kind_of(status)
        is_private = source and self._draft.guard.private.includes(status)
        if is_private or (kind == "other" and self._copying):
            self._leave_out()
            return
        self.included[inside] = None
        self._state.update(
            repr((inside, status.st_ino, status.st_size, status.st_ctime_ns)).encode()
        )
        if len(self.included) > MOST_ENTRIES or inside.count("/") > DEEPEST:
            raise CallError(
                "too_large",
                f"{self._label} has over {MOST_ENTRIES:,} entries or {DEEPEST} levels. "
                "Take it in parts.",
            )
        if kind != "directory":
            self.files, self.size = self.files + 1, self.size + status.st_size
            return
        if status.st_dev != self._device and not self._copying:
            raise CallError("invalid", f"{self._label} holds a mounted drive. Take it in parts.")
        left_out = self.left_out
        with parent.enter(name) as directory:
            names = self._visit_entries(directory, inside, source, to)
        if self.left_out == left_out or self._copying:
            self.directories += 1
        else:  # it has to stay, for what it still holds
            del self.included[inside]
            self.parts += filter(self.included.__contains__, (f"{inside}/{each}" for each in names))

    def _visit_entries(
        self, directory: Directory, inside: str, source: Place | None, to: Place | None
    ) -> list[str]:
        entries = directory.entries()
        notable = {each for place in (source, to) if place for each in place.notable(entries)}
        for each in (names := sorted(entries)):
            old, new, is_directory = source, to, entries[each] == "directory"
            if is_directory or each in notable:
                old, new = (place and place.child(each, is_directory) for place in (source, to))
            if each not in notable or self._admits(old, new):
                self._visit(directory, each, f"{inside}/{each}", old, new)
        return names

    def _admits(self, old: Place | None, new: Place | None) -> bool:
        """Whether to look at the entry, and count it."""
        goes_along = self._moving and old and new and _stays_hidden(old, new)
        if old and ((old.hidden and not goes_along) or self._is_protected(old)):
            self._leave_out()
            return False
        if new and ((new.hidden and not goes_along) or new.decision("files.write") == "deny"):
            raise CallError(
                "denied",
                f"Part of {self._label} would land where the settings hide it or deny changes.",
            )
        for place in (new, None if self._copying else old):
            if place and place.runs_by_itself and len(self._running) < _MOST_SHOWN:
                self._running.append(place.label)
                self._draft.add(place.effect("files.write", tree=place.is_directory))
        self._hidden_moved += bool(goes_along)
        return not goes_along

    def _is_protected(self, place: Place) -> bool:
        assert self._source
        reading = place.decision("files.read")
        if self._copying:
            return reading == "deny" or (reading == "ask" and place.roots != self._source.roots)
        return place.decision("files.write") == "deny" or (
            reading == "deny" and self._source.decision("files.read") != "deny"
        )

    def _leave_out(self) -> None:
        if self._moving:
            raise CallError(
                "denied",
                f"{self._label} holds something hidden or protected that cannot go there, so "
                "nothing was done. To move all the rest, copy the directory and then delete it.",
            )
        self.left_out += 1


def _stays_hidden(old: Place, new: Place) -> bool:
    # Another exposed folder may be one that is shared or synchronised.
    return old.hidden and new.hidden and old.roots == new.roots
