"""Lays out a confined command's file system, as options for bubblewrap. Later mounts lie on top."""

import os
import sys
from typing import Self

from deskgate.errors import CallError
from deskgate_capabilities.files.names import is_within, shown
from deskgate_capabilities.processes.fences import Fences
from deskgate_capabilities.processes.surroundings import SYSTEM

assert sys.platform == "linux"

# bubblewrap takes 9,000 arguments, and a process commonly has 1,024 descriptors.
_MOST_OPTIONS = 8500
_MOST_DESCRIPTORS = 500


class Mounts:
    def __init__(self) -> None:
        self.options: list[str] = []
        self.descriptors: list[int] = []  # for bubblewrap to inherit

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for descriptor in self.descriptors:
            os.close(descriptor)

    def add(self, *options: str) -> None:
        self.options += options
        if len(self.options) > _MOST_OPTIONS or len(self.descriptors) > _MOST_DESCRIPTORS:
            raise CallError(
                "too_large",
                "The folder holds too many hidden or protected files to confine a command in it. "
                "Ask the person to expose the project's own folder, or repeat with "
                "unconfined=true.",
            )

    def add_system(self) -> None:
        for path in SYSTEM:
            if os.path.islink(path):
                self.add("--symlink", os.readlink(path), path)
            elif os.path.isdir(path):
                self.add("--ro-bind", path, path)
        self.add("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp")

    def add_folder(self, root: str, fences: Fences, *, read_only: bool) -> None:
        read_only = read_only or root in fences.read_only
        if fences.unmovable and not read_only:
            # Linux refuses to move a directory that is a mount point, even one that is covered.
            # Covering these keeps the folder one mount, so that other renames in it still work.
            self.bind(root, read_only=False)
            for path in sorted(fences.unmovable, reverse=True):
                self.add("--tmpfs", path)
        self.bind(root, read_only=read_only)
        for path in () if read_only else sorted(fences.read_only):
            self.bind(path, read_only=True)
        for path, is_directory in fences.unreadable.items():
            self.make_unreadable(path, is_directory)

    def make_unreadable(self, path: str, is_directory: bool) -> None:
        """Not empty, or git would commit it so: a device on a mount without devices."""
        if is_directory:
            self.add("--perms", "0000", "--tmpfs", path, "--remount-ro", path)
        elif os.path.lexists(path):  # bubblewrap would create one that has gone since the scan
            self.add("--ro-bind", "/dev/null", path)

    def leave_out(self, paths: list[str], real: str, seen_at: str) -> None:
        """Covers those of `paths` that the mount of `real` shows. Inner ones must come first."""
        for path in paths:
            if path != real and is_within(path, real):
                there = seen_at + path.removeprefix(real)
                if os.path.isdir(path):
                    self.add("--tmpfs", there)
                elif os.path.exists(path):
                    self.add("--ro-bind", "/dev/null", there)

    def holding(self, content: bytes) -> str:
        """The number of a descriptor from which bubblewrap can read `content`."""
        self.descriptors.append(descriptor := os.memfd_create("deskgate"))
        os.pwrite(descriptor, content, 0)
        return str(descriptor)

    def bind(self, path: str, *, read_only: bool, at: str | None = None) -> None:
        # By descriptor: a running command could swap the path for a link to somewhere else.
        self.descriptors.append(descriptor := os.open(path, os.O_PATH))
        if os.readlink(f"/proc/self/fd/{descriptor}") != path:
            raise CallError("conflict", f"{shown(path)} moved just now. Repeat the call.")
        self.add("--ro-bind-fd" if read_only else "--bind-fd", str(descriptor), at or path)
