"""Gives a file new content: by a rename where nothing is lost that way, and otherwise in place.

A rename would cut a file off from its other hard links, and may lose its owner. An append must not
cost a copy of the whole file. Those are written in place, with the old and the new bytes both in
the store, so that recovery can tell half a write from someone's later work.
"""

import hashlib
import io
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from deskgate.errors import CallError
from deskgate_capabilities.files import system
from deskgate_capabilities.files.opening import chunks_of, parent_of, status_of, version_of
from deskgate_capabilities.files.undo import trees
from deskgate_capabilities.files.undo.record import Step


class Rewrite(NamedTuple):
    step: Step
    scratch: str  # beside the file: the new content, for a rename
    kept: str  # in the store: the old bytes
    pending: str  # in the store: the new bytes, for a write in place

    def prepare(self, content: Iterable[bytes], *, appending: bool, keep: bool) -> os.stat_result:
        """Returns the file as it was when its bytes were kept."""
        step = self.step
        # Opening it to write asks the system whether we may, which a rename would not.
        with parent_of(step.path) as (directory, name), directory.open(name, os.O_RDWR) as old:
            status = os.fstat(old.fileno())
            if appending:
                step.offset = status.st_size
            partial = appending or step.offset > 0
            step.in_place = partial or status.st_nlink > 1 or not self._stage(old, content)
            if step.in_place:
                trees.create_file(self.pending, content, 0o600)
            if keep or step.in_place:
                trees.create_file(
                    self.kept, () if appending else chunks_of(old, step.offset), 0o600
                )
        staged = self.pending if step.in_place else self.scratch
        digest = hashlib.sha256(trees.file_heading(step.offset + os.path.getsize(staged)))
        for chunk in trees.content_of(staged):
            digest.update(chunk)
        step.fingerprint = digest.hexdigest()
        return status

    def commit(self, before: os.stat_result, *, appending: bool) -> None:
        with parent_of(self.step.path) as (directory, name):
            now = directory.status(name)
            if not (appending or (now and version_of(now) == version_of(before))):
                raise CallError("conflict", "Another program changed the file. Read it again.")
            if self.step.in_place:
                self._write_in_place(self.pending, truncate=not appending)
                return
            scratch, within = directory.at(os.path.basename(self.scratch)), directory.descriptor
            os.replace(scratch, directory.at(name), src_dir_fd=within, dst_dir_fd=within)
            directory.sync()

    def settle(self) -> bool:
        """After an interruption, leaves the old content or the new. Returns whether it is new."""
        step = self.step
        if not step.in_place:
            return not status_of(self.scratch)
        status = status_of(step.path)
        if status is None or status.st_size < step.offset:
            return True
        if trees.fingerprint(step.path, step.offset) == step.fingerprint:
            return True
        length = status.st_size - step.offset
        if self._holds_start_of(self.kept):
            if length < os.path.getsize(self.kept):
                self._write_in_place(self.kept, truncate=True)
            return False
        if self._holds_start_of(self.pending):
            self._write_in_place(self.kept, truncate=True)
            return False
        return True  # someone has worked on it since: leave that, and keep the old bytes too

    def _stage(self, old: io.FileIO, content: Iterable[bytes]) -> bool:
        """Returns False, with `content` unread, if no new file can stand in for the old one."""
        with parent_of(self.scratch) as (directory, name):
            try:
                new = directory.open(name, trees.NEW_FILE, 0o600)
            except PermissionError:
                return False
            with new:
                if system.copy_metadata(old.fileno(), new.fileno()):
                    trees.write_all(new, content)
                    self._finish(new)
                    return True
        trees.remove_tree(self.scratch)
        return False

    def _write_in_place(self, source: str, *, truncate: bool) -> None:
        with (
            parent_of(self.step.path) as (directory, name),
            directory.open(name, os.O_RDWR | os.O_APPEND) as file,
        ):
            if truncate:
                file.truncate(self.step.offset)
            trees.write_all(file, trees.content_of(source))
            self._finish(file)

    def _finish(self, file: io.FileIO) -> None:
        # The system's own stamp is coarse enough to give two quick writes the same version.
        system.set_modified(file.fileno(), self.step.path, time.time_ns())
        os.fsync(file.fileno())

    def _holds_start_of(self, source: str) -> bool:
        with open(source, "rb") as whole:
            chunks = trees.content_of(self.step.path, self.step.offset)
            return all(whole.read(len(chunk)) == chunk for chunk in chunks)
