"""Gives a file new content: by a rename where nothing is lost that way, and otherwise in place.

A rename would cut a file off from its other hard links, and may lose its owner. An append must not
cost a copy of the whole file. Those are written in place, with the old and the new bytes both in
the store, so that recovery can tell half a write from someone's later work.
"""

import io
import os
import time
from collections.abc import Iterable
from typing import NamedTuple

from deskgate.errors import CallError
from deskgate_capabilities.files import system
from deskgate_capabilities.files.opening import (
    Directory,
    chunks_of,
    parent_of,
    status_of,
    version_of,
)
from deskgate_capabilities.files.undo import trees
from deskgate_capabilities.files.undo.fingerprints import Fingerprinting, fingerprint
from deskgate_capabilities.files.undo.record import Material, Step


class Rewrite(NamedTuple):
    step: Step
    scratch: str  # beside the file: the new content, for a rename
    kept: str  # in the store: the old bytes
    pending: str  # in the store: the new bytes, for a write in place

    def prepare(self, material: Material, *, keep: bool) -> None:
        step = self.step
        # Opening it to write asks the system whether we may, which a rename would not.
        with parent_of(step.path) as (directory, name), directory.open(name, os.O_RDWR) as old:
            status = os.fstat(old.fileno())
            _check_unchanged(status, material)
            if material.appending:
                step.offset = status.st_size
            content = Fingerprinting(material.content, step.offset)
            is_partial = material.appending or step.offset > 0
            step.in_place = is_partial or status.st_nlink > 1 or not self._stage(old, content)
            if step.in_place:
                trees.create_file(self.pending, content, 0o600)
            step.fingerprint = content.fingerprint()
            _check_unchanged(os.fstat(old.fileno()), material)
            if step.in_place or (keep and not self._keep_by_link(directory, name, old, material)):
                old_bytes = () if material.appending else chunks_of(old, step.offset)
                trees.create_file(self.kept, old_bytes, 0o600)

    def commit(self, material: Material) -> None:
        with parent_of(self.step.path) as (directory, name):
            _check_unchanged(directory.status(name), material)
            if self.step.in_place:
                self._write_in_place(self.pending, truncate=not material.appending)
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
        if fingerprint(step.path, step.offset) == step.fingerprint:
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

    def _keep_by_link(
        self, directory: Directory, name: str, old: io.FileIO, material: Material
    ) -> bool:
        """The rename is about to drop the old file, so on one drive the store can take it."""
        try:
            os.link(
                directory.at(name),
                self.kept,
                src_dir_fd=directory.descriptor,
                follow_symlinks=False,
            )
        except OSError:
            return False
        material.replaces = version_of(os.fstat(old.fileno()))  # a new link changes the version
        os.fsync(old.fileno())
        return True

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


def _check_unchanged(status: os.stat_result | None, material: Material) -> None:
    if not material.appending and material.replaces != (status and version_of(status)):
        raise CallError("conflict", "Another program has just changed the file. Read it again.")
