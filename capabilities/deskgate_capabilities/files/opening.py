"""Opens what the guard has judged, and nothing that has taken its place since.

The guard hands out paths without links. Opening them follows none, and from there on all work
goes through the directory's descriptor, so a link swapped in later leads nowhere.
"""

import errno
import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from deskgate.errors import CallError, Reason
from deskgate_capabilities.files import system
from deskgate_capabilities.files.guard import Place, not_exposed
from deskgate_capabilities.files.system import Kind

CHUNK_BYTES = 256 * 1024

_FAILURES: dict[int | None, tuple[Reason, str]] = {
    errno.ENOENT: ("not_found", "does not exist"),
    errno.ENOTDIR: ("not_found", "cannot be reached: part of the path is not a directory"),
    errno.EEXIST: ("exists", "already exists"),
    errno.EISDIR: ("invalid", "is a directory. List it with /files/list"),
    errno.ENXIO: ("invalid", "is a pipe, socket or device, not a regular file"),
    errno.ELOOP: ("conflict", "is a loop of links, or became a link during the call"),
    errno.ENAMETOOLONG: ("invalid", "has a name that is too long for its file system"),
    errno.ENOSPC: ("failed", "was left as it was: the disk is full"),
}


class Directory:
    def __init__(self, path: str, parent: "Directory | None" = None) -> None:
        self.path = path
        above = parent.descriptor if parent else None
        self.descriptor: int | None = system.open_directory(path, above)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.descriptor is not None:
            os.close(self.descriptor)

    def at(self, name: str) -> str:
        """What to pass to an `os` function together with `dir_fd=descriptor`."""
        return os.path.join(self.path, name) if self.descriptor is None else name

    def enter(self, name: str) -> "Directory":
        return Directory(os.path.join(self.path, name), self)

    def entries(self) -> dict[str, Kind]:
        with os.scandir(self.path if self.descriptor is None else self.descriptor) as entries:
            return {entry.name: system.kind_of_entry(entry) for entry in entries}

    def status(self, name: str) -> os.stat_result | None:
        try:
            return os.lstat(self.at(name), dir_fd=self.descriptor)
        except FileNotFoundError:
            return None

    def link_target(self, name: str) -> str:
        return os.readlink(self.at(name), dir_fd=self.descriptor)

    def open_descriptor(self, name: str, flags: int = os.O_RDONLY, mode: int = 0o666) -> int:
        if self.descriptor is None:
            system.check_unlinked(name := self.at(name))
        return os.open(name, flags | system.FILE_FLAGS, mode, dir_fd=self.descriptor)

    def open(self, name: str, flags: int = os.O_RDONLY, mode: int = 0o666) -> io.FileIO:
        """A regular file, unbuffered."""
        descriptor = self.open_descriptor(name, flags, mode)
        if (kind := system.kind_of(os.fstat(descriptor))) != "file":
            os.close(descriptor)
            code = errno.EISDIR if kind == "directory" else errno.ENXIO
            raise OSError(code, os.strerror(code))
        return io.FileIO(descriptor, "r+" if flags & os.O_RDWR else "r")

    def sync(self) -> None:
        system.sync_directory(self.descriptor)


@contextmanager
def parent_of(path: str) -> Iterator[tuple[Directory, str]]:
    parent, name = os.path.split(path)
    with Directory(parent) as directory:
        yield directory, name or "."


def status_of(path: str) -> os.stat_result | None:
    try:
        with parent_of(path) as (directory, name):
            return directory.status(name)
    except FileNotFoundError:
        return None


@contextmanager
def open_file(place: Place) -> Iterator[io.FileIO]:
    """The regular file at `place`, to read. Fails with CallError, also while in use."""
    with (
        explaining(place.label),
        parent_of(place.path) as (directory, name),
        directory.open(name) as file,
    ):
        if place.landmarks.home.private.includes(os.fstat(file.fileno())):
            raise not_exposed(place.label)
        yield file


@contextmanager
def explaining(label: str) -> Iterator[None]:
    """Turns the system's errors into answers that name `label`."""
    try:
        yield
    except OSError as error:
        other: tuple[Reason, str] = ("failed", f"cannot be used: {error.strerror}")
        reason, what = _FAILURES.get(error.errno, other)
        raise CallError(reason, f"{label} {what}.") from error


def version_of(status: os.stat_result) -> str:
    facts = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return "v" + hashlib.blake2b(repr(facts).encode(), digest_size=6).hexdigest()


def chunks_of(file: io.FileIO, start: int = 0) -> Iterator[bytes]:
    file.seek(start)
    while chunk := file.read(CHUNK_BYTES):
        yield chunk
