"""What the operating systems do differently with files. `links` has the same for paths."""

import ctypes
import errno
import functools
import os
import re
import stat
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import Literal

Kind = Literal["file", "directory", "link", "other"]

if sys.platform == "win32":
    FILE_FLAGS = os.O_BINARY
    UNFINISHED_MODE = 0o777  # 0o700 would replace the inherited ACL for good
else:
    # Without O_NONBLOCK, opening a FIFO waits for its other end.
    FILE_FLAGS = os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
    UNFINISHED_MODE = 0o700  # of a directory that is being copied

CAN_SYNC_DRIVE = sys.platform == "linux"

_OPENAT2, _RESOLVE_NO_SYMLINKS = 437, 4
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)


def kind_of(status: os.stat_result) -> Kind:
    if sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
        return "link"  # a junction
    if stat.S_ISREG(status.st_mode):
        return "file"
    if stat.S_ISDIR(status.st_mode):
        return "directory"
    return "link" if stat.S_ISLNK(status.st_mode) else "other"


def kind_of_entry(entry: os.DirEntry[str]) -> Kind:
    if entry.is_file(follow_symlinks=False):
        return "file"
    if sys.platform == "win32":
        return kind_of(entry.stat(follow_symlinks=False))
    if entry.is_dir(follow_symlinks=False):
        return "directory"
    return "link" if entry.is_symlink() else "other"


def open_directory(path: str, parent: int | None = None) -> int | None:
    """A descriptor of a directory reached through no link: of `path`, or of its last name in
    `parent`. Windows has none to give, so there the path is only checked.
    """
    if sys.platform == "win32":
        if not stat.S_ISDIR(os.stat(path).st_mode):
            raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
        check_unlinked(path)
        return None
    flags = os.O_RDONLY | os.O_DIRECTORY
    if parent is not None:
        return os.open(os.path.basename(path), flags | os.O_NOFOLLOW, dir_fd=parent)
    if sys.platform == "darwin":
        return os.open(path, flags | os.O_NOFOLLOW_ANY)
    how = struct.pack("3Q", flags | os.O_CLOEXEC, 0, _RESOLVE_NO_SYMLINKS)
    size = ctypes.c_size_t(len(how))
    descriptor: int = _libc().syscall(_OPENAT2, -1, os.fsencode(path), how, size)
    if descriptor >= 0:
        return descriptor
    # Name by name, for an older kernel, and to learn what is wrong.
    # O_PATH passes through directories that may be entered but not listed.
    passing = os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW
    descriptor = os.open("/", passing)
    try:
        for name in filter(None, path.split("/")):
            previous, descriptor = descriptor, os.open(name, passing, dir_fd=descriptor)
            os.close(previous)
        return os.open(".", flags, dir_fd=descriptor)
    finally:
        os.close(descriptor)


def check_unlinked(path: str) -> None:
    if os.path.normcase(os.path.realpath(path)) != os.path.normcase(path):
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def sync_directory(descriptor: int | None) -> None:
    if descriptor is not None:
        try:
            os.fsync(descriptor)
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise


def sync_drive(descriptor: int | None) -> None:
    """Only where `CAN_SYNC_DRIVE`. For many files it is far quicker than an fsync of each."""
    if _libc().syncfs(descriptor):
        raise OSError(code := ctypes.get_errno(), os.strerror(code))


def rename_to_vacant(source: str, source_in: int | None, to: str, to_in: int | None) -> None:
    """A rename that raises FileExistsError rather than replace anything."""
    if sys.platform != "win32":
        name, flag = ("renameatx_np", 4) if sys.platform == "darwin" else ("renameat2", 1)
        if rename := getattr(_libc(), name, None):
            if rename(source_in, os.fsencode(source), to_in, os.fsencode(to), flag) == 0:
                return
            if (code := ctypes.get_errno()) not in _UNSUPPORTED:
                raise OSError(code, os.strerror(code))
        with suppress(FileNotFoundError):
            os.lstat(to, dir_fd=to_in)
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    os.rename(source, to, src_dir_fd=source_in, dst_dir_fd=to_in)


def unlink(path: str, within: int | None) -> None:
    if sys.platform == "win32" and kind_of(os.lstat(path)) == "file":
        os.chmod(path, stat.S_IWRITE)  # Windows does not delete a read-only file
    os.unlink(path, dir_fd=within)


def copy_metadata(source: int, to: int) -> bool:
    """Copies owner, mode and extended attributes. Returns whether all of them made it."""
    if sys.platform == "win32":
        return False  # a new file has neither the old one's ACL nor its streams
    status, complete = os.fstat(source), True
    try:
        os.fchown(to, status.st_uid, status.st_gid)
    except OSError:
        complete = False
    try:
        if sys.platform == "darwin":
            acl_and_attributes = 1 | 4
            complete &= _libc().fcopyfile(source, to, None, acl_and_attributes) == 0
        else:
            names = os.listxattr(source)
            for inherited in set(os.listxattr(to)).difference(names):
                os.removexattr(to, inherited)
            for name in names:
                os.setxattr(to, name, os.getxattr(source, name))
    except OSError as error:
        complete &= error.errno == errno.ENOTSUP
    try:
        os.fchmod(to, stat.S_IMODE(status.st_mode))
    except OSError:
        return False
    return complete


def set_modified(descriptor: int, path: str, nanoseconds: int) -> None:
    with suppress(PermissionError):  # only a file's owner may choose its time
        os.utime(path if sys.platform == "win32" else descriptor, ns=(nanoseconds, nanoseconds))


@functools.cache
def process_mounts() -> tuple[str, ...]:
    """Where the memory and environment of processes, ours included, show up as files."""
    if sys.platform == "win32":
        return ()
    mounts = {"/proc", "/dev/fd"}
    with suppress(OSError):
        table = os.fsdecode(Path("/proc/self/mounts").read_bytes())
        for path in re.findall(r"^\S+ (\S+) proc ", table, re.MULTILINE):
            mounts.add(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), path))
    return tuple(mounts)


def limit_own_memory(size: int) -> None:
    """Only Linux enforces this. Elsewhere the parent's watch has to do."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
