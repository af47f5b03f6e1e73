"""Mounts fences inside a sandbox that bubblewrap has built, before its command starts.

bubblewrap cannot mount on a link, and its time grows with the square of the number of mounts.
This is a program of its own because only a process without threads can enter a sandbox. Its stdin
is a socket to Deskgate, on which each sandbox's own socket arrives.
"""

import sys

if sys.platform == "linux":
    import ctypes
    import fcntl
    import marshal
    import os
    import signal
    import socket
    import stat
    import struct

    CLOSED_DIRECTORY = "/run/closed"  # which bubblewrap makes, with no permissions

    # These have the same numbers on every architecture.
    _OPEN_TREE, _MOVE_MOUNT, _OPENAT2, _MOUNT_SETATTR = 428, 429, 437, 442
    _NS_GET_USERNS = 0xB701
    _AT_FDCWD, _AT_EMPTY_PATH, _AT_RECURSIVE = -100, 0x1000, 0x8000
    _OPEN_TREE_CLONE, _MOVE_BETWEEN_DESCRIPTORS = 0x1, 0x44
    _RESOLVE_NO_SYMLINKS = 0x4
    _READ_ONLY_WITHOUT_DEVICES = struct.pack("4Q", 0x1 | 0x4, 0, 0, 0)
    _THE_NAME_ITSELF = struct.pack("3Q", os.O_PATH | os.O_NOFOLLOW, 0, _RESOLVE_NO_SYMLINKS)

    _libc = ctypes.CDLL(None, use_errno=True)

    def main() -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        deskgate = socket.socket(fileno=0)
        while received := socket.recv_fds(deskgate, 1, 1)[1]:
            if os.fork() == 0:
                try:
                    _serve(received[0])
                finally:
                    os._exit(0)
            os.close(received[0])

    def _serve(channel: int) -> None:
        """Answers with a zero byte, or with what went wrong."""
        with open(channel, "rb", closefd=False) as incoming:
            pid, identities, root, fences = marshal.loads(incoming.read())
        try:
            _enter(pid)
            _fence(identities, root, *fences)
        except OSError as error:
            os.write(channel, str(error).encode(errors="replace"))
        else:
            os.write(channel, b"\0")

    def _enter(pid: int) -> None:
        mounts = os.open(f"/proc/{pid}/ns/mnt", os.O_RDONLY)
        _checked(_libc.setns(fcntl.ioctl(mounts, _NS_GET_USERNS), 0))
        # In a user namespace of its own, a command could leave these mounts behind.
        os.write(os.open("/proc/sys/user/max_user_namespaces", os.O_WRONLY), b"0")
        _checked(_libc.setns(mounts, 0))

    def _fence(
        identities: dict[bytes, tuple[int, int]],
        root: bytes,
        unmovable: list[bytes],
        read_only: list[bytes],
        unreadable: list[bytes],
    ) -> None:
        for path, identity in identities.items():
            status = os.fstat(_open(path))
            if (status.st_dev, status.st_ino) != identity:
                raise OSError(f"{os.fsdecode(path)} moved just now.")
        if unmovable:
            # Linux refuses to move or remove a mount point, even one that is covered. Covering
            # these keeps the folder one mount, so that other renames in it still work.
            folder = _open(root)
            cover = _copy(folder)
            _mount_on_each(sorted(unmovable, reverse=True), readable=False)
            _attach(cover, folder)
        _mount_on_each(read_only, readable=True)
        _mount_on_each(unreadable, readable=False)

    def _mount_on_each(paths: list[bytes], *, readable: bool) -> None:
        # Not an empty file, or git would commit it so: a device on a mount without devices.
        closed_file, closed_directory = _open(b"/dev/null"), _open(CLOSED_DIRECTORY.encode())
        for path in paths:
            try:
                target = _open(path)
            except FileNotFoundError:  # gone since the scan
                continue
            closed = closed_directory if stat.S_ISDIR(os.fstat(target).st_mode) else closed_file
            mount = _copy(target if readable else closed)
            flags, attributes = _AT_EMPTY_PATH | _AT_RECURSIVE, _READ_ONLY_WITHOUT_DEVICES
            _call(_MOUNT_SETATTR, mount, b"", flags, attributes, len(attributes))
            _attach(mount, target)

    def _open(path: bytes) -> int:
        """Through no link, since a running command could have put one on the way."""
        return _call(_OPENAT2, _AT_FDCWD, path, _THE_NAME_ITSELF, len(_THE_NAME_ITSELF))

    def _copy(source: int) -> int:
        return _call(_OPEN_TREE, source, b"", _OPEN_TREE_CLONE | _AT_EMPTY_PATH | _AT_RECURSIVE)

    def _attach(mount: int, target: int) -> None:
        _call(_MOVE_MOUNT, mount, b"", target, b"", _MOVE_BETWEEN_DESCRIPTORS)
        os.close(mount)
        os.close(target)

    def _call(*arguments: int | bytes) -> int:
        words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
        return _checked(_libc.syscall(*words))

    def _checked(result: int) -> int:
        if result < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

    if __name__ == "__main__":
        main()
