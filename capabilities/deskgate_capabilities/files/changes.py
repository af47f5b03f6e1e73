"""What the undo data tells the person about past changes. Blocking, and it changes nothing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from deskgate.errors import CallError
from deskgate_capabilities.files.changing.diff import unified_diff
from deskgate_capabilities.files.encoding import encoding_of
from deskgate_capabilities.files.undo.fingerprints import Fingerprinting
from deskgate_capabilities.files.undo.record import Change, Step
from deskgate_capabilities.files.undo.store import UndoStore
from deskgate_capabilities.files.undo.trees import content_of

LARGEST_DIFF_BYTES = 4 * 1024 * 1024

Standing = Literal["in_force", "undone", "too_large", "expired"]
Gap = Literal["no_content", "too_large", "binary", "overwritten"]


class ChangeView(NamedTuple):
    standing: Standing
    paths: tuple[str, ...] = ()
    diff: str = ""
    gap: Gap | None = None  # why there is no diff


class _NoDiff(Exception):
    def __init__(self, gap: Gap) -> None:
        self.gap = gap


class Changes:
    def __init__(self, store: UndoStore) -> None:
        self._store = store

    def view(self, change_id: str, later: Iterable[str]) -> ChangeView:
        """`later` names the changes that followed. One of them may have kept what this one left."""
        chain = self._chain(change_id)
        standing = self._standing(chain)
        if not chain:
            return ChangeView(standing)
        view = ChangeView(standing, tuple(chain[0].paths))
        try:
            return view._replace(diff=self._diff(chain[0], later))
        except _NoDiff as missing:
            return view._replace(gap=missing.gap)

    def to_take_back(self, change_ids: Iterable[str]) -> list[tuple[str, Standing]]:
        """Of changes given oldest first, those that still have an effect, in the order to undo."""
        found: list[tuple[float, str, Standing]] = []
        settled: set[str] = set()  # the undos and redos of a change already looked at
        time = 0.0
        for change_id in change_ids:
            if change_id not in settled:
                chain = self._chain(change_id)
                settled.update(each.id for each in chain)
                time = chain[-1].time if chain else time
                if (standing := self._standing(chain)) != "undone":
                    found.append((time, change_id, standing))
        found.sort(key=lambda each: each[0])
        return [(change_id, standing) for _, change_id, standing in reversed(found)]

    def _chain(self, change_id: str | None) -> list[Change]:
        """A change, its undo, the undo of that, and so on."""
        chain = []
        while change_id and (change := self._store.journal.find(change_id)):
            chain.append(change)
            change_id = change.undone_by
        return chain

    def _standing(self, chain: list[Change]) -> Standing:
        if not chain or self._store.has_expired(chain[0]):
            return "expired"
        if len(chain) % 2 == 0:
            return "undone"
        return "in_force" if chain[-1].undoable else "too_large"

    def _diff(self, change: Change, later: Iterable[str]) -> str:
        step, kept = change.steps[-1], self._store.kept_path(change)
        if not change.undoable:
            raise _NoDiff("too_large")
        if step.kind == "move":
            raise _NoDiff("no_content")
        try:
            before = _start_of(kept, 0) if os.path.lexists(kept) else b""
        except (OSError, CallError):
            raise _NoDiff("no_content") from None
        if not before and step.kind == "remove" and change.undone_by:
            raise _NoDiff("no_content")  # the undo has put it back
        after = b"" if step.kind == "remove" else self._left_by(step, later)
        if max(len(before), len(after)) > LARGEST_DIFF_BYTES:
            raise _NoDiff("too_large")
        return unified_diff(_text(before), _text(after), os.path.basename(step.path))

    def _left_by(self, step: Step, later: Iterable[str]) -> bytes:
        """Only bytes with the step's fingerprint will do, so later work is never shown as its."""
        kind, size, *_ = step.fingerprint.split()
        if kind != "file":
            raise _NoDiff("no_content")
        length = int(size) - step.offset
        if length > LARGEST_DIFF_BYTES:
            raise _NoDiff("too_large")
        for path, start in self._places_of(step, later):
            with suppress(OSError, CallError):
                content = _start_of(path, start)[:length]
                if Fingerprinting([content], step.offset).fingerprint() == step.fingerprint:
                    return content
        raise _NoDiff("overwritten")

    def _places_of(self, step: Step, later: Iterable[str]) -> Iterator[tuple[str, int]]:
        path = step.path
        yield path, step.offset
        for change in filter(None, map(self._store.journal.find, later)):
            for each in change.steps:
                if each.kind == "move" and each.origin == path:
                    path = each.path
                    yield path, step.offset
                elif each.path == path and each.offset <= step.offset:
                    yield self._store.kept_path(change), step.offset - each.offset


def _start_of(path: str, start: int) -> bytes:
    """More than the largest diff only if the file is longer than that."""
    content = bytearray()
    for chunk in content_of(path, start):
        content += chunk
        if len(content) > LARGEST_DIFF_BYTES:
            break
    return bytes(content)


def _text(content: bytes) -> str:
    encoding = encoding_of(content, None)
    text: str = encoding.codec.decode(content[len(encoding.mark) :], "backslashreplace")[0]
    if "\0" in text:
        raise _NoDiff("binary")
    return text
