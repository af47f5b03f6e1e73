"""Hashes of names and contents. Unlike a version, one is the same again after a move or an undo."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence

from deskgate_capabilities.files.opening import Directory, chunks_of, parent_of, status_of
from deskgate_capabilities.files.system import kind_of


class Fingerprinting:
    """Hashes a file's content from `offset` on while it is passed along."""

    def __init__(self, chunks: Iterable[bytes], offset: int) -> None:
        self._chunks = iter(chunks)
        self._size = offset
        self._digest = hashlib.sha256()

    def __iter__(self) -> Iterator[bytes]:
        for chunk in self._chunks:
            self._digest.update(chunk)
            self._size += len(chunk)
            yield chunk

    def fingerprint(self) -> str:
        for _ in self:
            pass
        return f"file {self._size} {self._digest.hexdigest()}"


def fingerprint(path: str, offset: int = 0, parts: Sequence[str] = ()) -> str:
    """With `parts`, of those entries below `path` alone."""
    if parts:
        found = [fingerprint(path + part) if status_of(path + part) else "" for part in parts]
        return f"parts {hashlib.sha256(repr(found).encode()).hexdigest()}"
    with parent_of(path) as (directory, name):
        return _of_entry(directory, name, offset)


def _of_entry(directory: Directory, name: str, offset: int = 0) -> str:
    status = os.lstat(directory.at(name), dir_fd=directory.descriptor)
    kind, digest = kind_of(status), hashlib.sha256()
    if kind == "file":
        try:
            with directory.open(name) as file:
                content = Fingerprinting(chunks_of(file, offset), min(offset, status.st_size))
                return content.fingerprint()
        except PermissionError:  # it could be deleted all the same, so it must be able to return
            return f"unreadable {status.st_size} {status.st_mtime_ns}"
    if kind == "link":
        digest.update(os.fsencode(directory.link_target(name)))
    elif kind == "directory":
        with directory.enter(name) as inner:
            for each in sorted(inner.entries()):
                digest.update(os.fsencode(f"{each}\0{_of_entry(inner, each)}\0"))
    return f"{kind} {digest.hexdigest()}"
