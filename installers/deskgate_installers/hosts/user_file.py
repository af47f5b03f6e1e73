"""Reads and replaces a file that is the person's, and that its host may save at any moment."""

import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from deskgate.errors import DeskgateError

_LOCK_PATIENCE_SECONDS = 12
_LOCK_ABANDONED_SECONDS = 10  # its holder touches it more often than this


def read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def require_writable(file: Path) -> None:
    """A rename would succeed on a read-only file, which somebody meant to stay as it is."""
    if file.exists() and not (file.stat().st_mode & stat.S_IWUSR and os.access(file, os.W_OK)):
        raise DeskgateError(
            f"{file} is read-only. Make it writable, or change whatever generates it."
        )


def replace(file: Path, expected: bytes | None, content: bytes | None) -> bool:
    """False, with nothing changed, if the file no longer holds `expected`. None is no file."""
    target = Path(os.path.realpath(file))
    if content is None:
        if unchanged := read(target) == expected:
            target.unlink()
        return unchanged
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(descriptor, "wb") as stream:
            with suppress(FileNotFoundError):  # a new file stays private
                _copy_permissions(target, temporary)
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        if unchanged := read(target) == expected:
            os.replace(temporary, target)
        return unchanged
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def hosts_lock(file: Path) -> Iterator[None]:
    """The lock of npm's proper-lockfile: a folder beside the file."""
    lock = file.with_name(file.name + ".lock")
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    while not _take(lock):
        if time.monotonic() > deadline:
            raise DeskgateError(f"{file} stays locked by its host. Quit the host and try again.")
        time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            lock.rmdir()


def _take(lock: Path) -> bool:
    try:
        lock.mkdir()
    except FileExistsError:
        with suppress(FileNotFoundError):
            if time.time() - lock.stat().st_mtime > _LOCK_ABANDONED_SECONDS:
                lock.rmdir()
        return False
    return True


def _copy_permissions(source: Path, destination: str) -> None:
    if sys.platform != "win32":
        status = source.stat()
        os.chown(destination, status.st_uid, status.st_gid)
    shutil.copystat(source, destination)
