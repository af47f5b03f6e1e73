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

    `source` is None for what comes out of the undo store. With `copying` the source stays, and what
    the caller may not read is left out. Otherwise such an entry refuses the whole change.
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
        self._draft = draft
        self._source = source
        self._copying = copying
        self._running: list[str] = []
        self._state = hashlib.sha256()
        subject = source or destination
        assert subject
        self._label = subject.label
        with explaining(self._label), parent_of(path) as (directory, name):
            self._device = os.lstat(directory.at(name), dir_fd=directory.descriptor).st_dev
            self._visit(directory, name, "", source, destination)
        draft.other_state.append(self._state.digest())

    def __str__(self) -> str:
        counts = [f"{self.files:,} {'file' if self.files == 1 else 'files'}"]
        if count := self.directories:
            counts.append(f"{count:,} {'directory' if count == 1 else 'directories'}")
        return f"{' and '.join(counts)}, {byte_size(self.size)}"

    def preview(self, heading: str) -> Preview:
        lines = [f"{visible(heading)}: {self}"]
        if self.left_out:
            lines.append(f"Left out, being hidden, not allowed or special: {self.left_out:,}")
        lines += [f"Runs by itself: {visible(label)}" for label in self._running]
        paths = sorted(self.included)[1:]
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
        if source and self._draft.guard.private.includes(status):
            self._withhold()
            return
        if kind == "other" and self._copying:
            self.left_out += 1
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
        self.directories += 1
        with parent.enter(name) as directory:
            entries = directory.entries()
            notable = {each for place in (source, to) if place for each in place.notable(entries)}
            for each in sorted(entries):
                old, new, is_directory = source, to, entries[each] == "directory"
                if is_directory or each in notable:
                    old, new = (place and place.child(each, is_directory) for place in (source, to))
                if each not in notable or self._admits(old, new):
                    self._visit(directory, each, f"{inside}/{each}", old, new)

    def _admits(self, old: Place | None, new: Place | None) -> bool:
        if old and self._is_stricter(old):
            self._withhold()
            return False
        if new and (new.hidden or new.decision("files.write") == "deny"):
            raise CallError(
                "denied",
                f"Part of {self._label} would land where the settings hide it or deny changes.",
            )
        for place in (new, None if self._copying else old):
            if place and place.runs_by_itself and len(self._running) < _MOST_SHOWN:
                self._running.append(place.label)
                self._draft.add(place.effect("files.write", tree=place.is_directory))
        return True

    def _is_stricter(self, place: Place) -> bool:
        assert self._source
        if place.hidden:
            return True
        reading = place.decision("files.read")
        if self._copying:
            return reading == "deny" or (reading == "ask" and place.roots != self._source.roots)
        return place.decision("files.write") == "deny" or (
            reading == "deny" and self._source.decision("files.read") != "deny"
        )

    def _withhold(self) -> None:
        if not self._copying:
            raise CallError(
                "denied",
                f"{self._label} holds something that is hidden or that the settings protect, so "
                "nothing was done. Move or delete the entries that you can list instead.",
            )
        self.left_out += 1
