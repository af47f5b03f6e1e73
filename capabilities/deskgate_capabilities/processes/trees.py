"""Starts a command so that it, and all that it starts, can be ended for certain."""

import marshal
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple, Protocol

import psutil

from deskgate.errors import CallError
from deskgate_capabilities.processes.streams import ChildEnds


class Launch(NamedTuple):
    argv: tuple[str, ...]  # starts with the program's absolute path
    cwd: str
    environment: dict[str, str]
    terminal: bool


class Tree(Protocol):
    """A command and its descendants. They end with the command, and with Deskgate."""

    keeper: int | None  # the pid of the process that ends them, which is part of Deskgate

    def ask_to_end(self) -> None: ...

    def kill(self) -> None: ...

    def wait(self) -> int:
        """Blocks until all of them are gone, and gives the command's exit code."""


class Started(NamedTuple):
    tree: Tree
    inspect: Callable[[], str] = str  # once the tree is gone: what the person should hear, if any
    caveat: str = ""  # why more is read-only than a caller would expect


if sys.platform == "win32":
    from deskgate_capabilities.processes.windows import WindowsTree

    def start_unconfined(launch: Launch, ends: ChildEnds) -> Tree:
        return WindowsTree(launch.argv, launch.cwd, launch.environment, ends)

else:
    _KEEPER = os.path.join(os.path.dirname(__file__), "keeper.py")

    def start_unconfined(launch: Launch, ends: ChildEnds) -> Tree:
        passed = () if ends.stderr is None else (ends.stderr,)
        tree = KeptTree([sys.executable, "-I", "-S", "-X", "utf8", _KEEPER], ends, passed)
        tree.confirm_start(marshal.dumps((*launch, ends.stderr)))
        return tree

    class KeptTree:
        """Under a program that answers for the tree: the keeper, or bubblewrap.

        That program's stderr is a socket, on which a zero byte says that the command is starting.
        It never gets the caller's environment, in which LD_PRELOAD would take it over.
        """

        _environment: ClassVar[dict[str, str] | None] = None  # Deskgate's own

        def __init__(self, keeper: Sequence[str], ends: ChildEnds, passed: Sequence[int] = ()):
            self._terminal = os.isatty(ends.stdin)
            self._lifeline, theirs = socket.socketpair()
            with theirs:
                self._process = subprocess.Popen(
                    keeper,
                    stdin=ends.stdin,
                    stdout=ends.stdout,
                    stderr=theirs.fileno(),
                    cwd="/",
                    env=self._environment,
                    pass_fds=passed,
                    start_new_session=True,
                )
            self.keeper: int | None = self._process.pid

        def confirm_start(self, instructions: bytes = b"") -> None:
            complaint = b""
            self._lifeline.settimeout(30)
            with suppress(OSError):
                if instructions:
                    self._lifeline.sendall(instructions)
                while said := self._lifeline.recv(4096):
                    if b"\0" in said:
                        return
                    complaint += said
            self.abandon()
            excerpt = complaint.decode(errors="replace").strip()
            raise CallError("failed", "The command could not be started.", excerpt=excerpt)

        def abandon(self) -> None:
            """Ends it before the command has started."""
            KeptTree.kill(self)
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
            self.wait()

        def ask_to_end(self) -> None:
            with suppress(psutil.Error):
                if self._process.returncode is not None:
                    return  # its pid may be another's by now
                for process in psutil.Process(self._process.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        process.terminate()
                        if self._terminal:  # an interactive shell ignores SIGTERM
                            process.send_signal(signal.SIGHUP)

        def kill(self) -> None:
            with suppress(OSError):
                self._lifeline.shutdown(socket.SHUT_WR)

        def wait(self) -> int:
            code = self._process.wait()
            with self._lifeline, suppress(OSError):
                while self._lifeline.recv(4096):  # a sandbox's first process holds it to the last
                    pass
            return code if code >= 0 else 128 - code

    class SandboxedTree(KeptTree):
        _environment: ClassVar[dict[str, str] | None] = {}  # the command can read it in /proc

        def release(self, first_process: int) -> None:
            """Lets the command start."""
            self._first_process = first_process
            self._lifeline.sendall(b"\n")

        def kill(self) -> None:
            if self._process.returncode is None:  # or the pid may be another's by now
                with suppress(ProcessLookupError):
                    os.kill(self._first_process, signal.SIGKILL)  # the kernel ends the rest with it
