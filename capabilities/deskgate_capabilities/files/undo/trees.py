"""Creates, copies and removes an entry with all it holds, following no link."""

import errno
import io
import os
import stat
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress

from deskgate_capabilities.files import system
from deskgate_capabilities.files.opening import Directory, chunks_of, parent_of
from deskgate_capabilities.files.system import kind_of

NEW_FILE = os.O_RDWR | os.O_CREAT | os.O_EXCL


def write_all(file: io.FileIO, chunks: Iterable[bytes]) -> None:
    for chunk in chunks:
        rest = memoryview(chunk)
        while rest:
            rest = rest[file.write(rest) :]


def create_file(path: str, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    with parent_of(path) as (directory, name), directory.open(name, NEW_FILE, mode) as file:
        write_all(file, chunks)
        os.fsync(file.fileno())


def create_directory(path: str) -> None:
    with parent_of(path) as (directory, name):
        os.mkdir(directory.at(name), dir_fd=directory.descriptor)
        directory.sync()


def content_of(path: str, start: int = 0) -> Iterator[bytes]:
    with parent_of(path) as (directory, name), directory.open(name) as file:
        yield from chunks_of(file, start)


def copy_tree(source: str, to: str, only: Container[str] | None = None) -> None:
    """`only` holds the paths below `source` to take, each starting with "/"."""
    with parent_of(source) as (origin, name), parent_of(to) as (target, new_name):
        _copy(origin, name, target, new_name, "", only)
        if (
            system.CAN_SYNC_DRIVE
            and (status := target.status(new_name))
            and kind_of(status) == "directory"
        ):
            system.sync_drive(target.descriptor)


def holders_of(inside: str) -> list[str]:
    """The directories on the way to "/a/b", outermost first: "" and "/a"."""
    return [inside[:at] for at, character in enumerate(inside) if character == "/"]


def remove_tree(path: str) -> None:
    with suppress(FileNotFoundError), parent_of(path) as (directory, name):
        _remove(directory, name)


def remove_if_empty(directories: list[str]) -> None:
    """`directories` are listed outermost first."""
    for path in reversed(directories):
        with suppress(OSError), parent_of(path) as (directory, name):
            os.rmdir(directory.at(name), dir_fd=directory.descriptor)


def _copy(
    origin: Directory,
    name: str,
    target: Directory,
    new_name: str,
    inside: str,
    only: Container[str] | None,
) -> None:
    status = os.lstat(origin.at(name), dir_fd=origin.descriptor)
    kind = kind_of(status)
    synced_later = bool(inside) and system.CAN_SYNC_DRIVE
    if kind == "link":
        os.symlink(origin.link_target(name), target.at(new_name), dir_fd=target.descriptor)
    elif kind == "file":
        with origin.open(name) as old, target.open(new_name, NEW_FILE, 0o600) as new:
            write_all(new, chunks_of(old))
            system.copy_metadata(old.fileno(), new.fileno())
            system.set_modified(new.fileno(), target.at(new_name), status.st_mtime_ns)
            if not synced_later:
                os.fsync(new.fileno())
    elif kind == "directory":
        os.mkdir(target.at(new_name), system.UNFINISHED_MODE, dir_fd=target.descriptor)
        with origin.enter(name) as outer, target.enter(new_name) as inner:
            for each in outer.entries():
                if only is None or f"{inside}/{each}" in only:
                    _copy(outer, each, inner, each, f"{inside}/{each}", only)
            if outer.descriptor is not None and inner.descriptor is not None:
                system.copy_metadata(outer.descriptor, inner.descriptor)
                system.set_modified(inner.descriptor, inner.path, status.st_mtime_ns)
            if not synced_later:
                inner.sync()
    else:
        raise OSError(errno.EXDEV, "a pipe, socket or device cannot go to another drive")


def _remove(directory: Directory, name: str) -> None:
    if (status := directory.status(name)) is None:
        return
    if kind_of(status) != "directory":
        system.unlink(directory.at(name), directory.descriptor)
        return
    with directory.enter(name) as inner:
        if not status.st_mode & stat.S_IWUSR:
            os.chmod(inner.path if inner.descriptor is None else inner.descriptor, 0o700)
        for each in inner.entries():
            _remove(inner, each)
    os.rmdir(directory.at(name), dir_fd=directory.descriptor)
