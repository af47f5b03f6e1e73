"""Lays out a confined command's file system: first through bubblewrap, then through the mounter."""

import ctypes
import json
import marshal
import os
import socket
import subprocess
import sys
import threading
from typing import Self

from deskgate.errors import CallError
from deskgate_capabilities.files.names import is_within, shown
from deskgate_capabilities.processes import mounter
from deskgate_capabilities.processes.fences import Fences
from deskgate_capabilities.processes.surroundings import SYSTEM

_MFD_CLOEXEC = 1
assert sys.platform == "linux"

_MOST_FENCES = 50_000  # Linux allows 100,000 mounts


class _Mounter:
    """The program stays, since starting Python takes longer than all the rest of a sandbox."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._socket: socket.socket

    def connect(self) -> socket.socket:
        with self._lock:
            if self._process is None or self._process.poll() is not None:
                self._start()
            ours, theirs = socket.socketpair()
            with theirs:
                socket.send_fds(self._socket, [b"\0"], [theirs.fileno()])
        return ours

    def _start(self) -> None:
        if self._process:
            self._socket.close()
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", mounter.__file__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                start_new_session=True,
            )


_mounter = _Mounter()


class Mounts:
    """For one sandbox. Later mounts lie on top."""

    def __init__(self) -> None:
        self._channel = _mounter.connect()  # early, so that it gets ready beside bubblewrap
        self._identities: dict[bytes, tuple[int, int]] = {}
        self.descriptors: list[int] = []  # for bubblewrap to inherit
        self._report = self.holding(b"")
        self.options = ["--info-fd", self._report]
        for path in SYSTEM:
            if os.path.islink(path):
                self.add("--symlink", os.readlink(path), path)
            elif os.path.isdir(path):
                self.add("--ro-bind", path, path)
        self.add("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp")
        self.add("--dir", mounter.CLOSED_DIRECTORY, "--chmod", "0000", mounter.CLOSED_DIRECTORY)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._channel.close()
        for descriptor in self.descriptors:
            os.close(descriptor)

    def add(self, *options: str) -> None:
        self.options += options

    def bind(self, path: str, *, read_only: bool, at: str | None = None) -> None:
        # A running command could swap the path for a link, so the mounter checks what arrived.
        descriptor = os.open(path, os.O_PATH)
        status, real = os.fstat(descriptor), os.readlink(f"/proc/self/fd/{descriptor}")
        os.close(descriptor)
        if real != path:
            raise CallError("conflict", f"{shown(path)} moved just now. Repeat the call.")
        self._identities[os.fsencode(at or path)] = status.st_dev, status.st_ino
        self.add("--ro-bind" if read_only else "--bind", path, at or path)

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
        # A Python built for an old glibc, as conda-forge's is, has no os.memfd_create.
        descriptor = ctypes.CDLL(None).memfd_create(b"deskgate", _MFD_CLOEXEC)
        os.pwrite(descriptor, content, 0)  # also fails if there is no descriptor
        self.descriptors.append(descriptor)
        return str(descriptor)

    def first_process(self) -> int:
        """The pid of the sandbox, once it stands."""
        return int(json.loads(os.pread(int(self._report), 4096, 0))["child-pid"])

    def put_up(self, root: str, fences: Fences, also_unreadable: list[str]) -> None:
        """Once the sandbox stands. Nothing of a caller's may run in it until this returns."""
        groups = (fences.unmovable, fences.read_only, [*fences.unreadable, *also_unreadable])
        if sum(map(len, groups)) > _MOST_FENCES:
            raise CallError(
                "too_large",
                "The folder holds too many hidden or protected files to confine a command in it. "
                "Ask the person to expose the project's own folder, or repeat with "
                "unconfined=true.",
            )
        paths = [list(map(os.fsencode, group)) for group in groups]
        orders = (self.first_process(), self._identities, os.fsencode(root), paths)
        self._channel.settimeout(60)
        self._channel.sendall(marshal.dumps(orders))
        self._channel.shutdown(socket.SHUT_WR)
        if (answer := self._channel.recv(4096)) != b"\0":
            message = "The folder could not be protected, so the command did not start. Try again."
            raise CallError("failed", message, excerpt=answer.decode(errors="replace"))
