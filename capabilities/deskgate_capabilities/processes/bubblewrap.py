"""The sandbox on Linux."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.names import is_within
from deskgate_capabilities.processes import abstract_sockets, surroundings
from deskgate_capabilities.processes.command import Command
from deskgate_capabilities.processes.fences import Fences, fences_for, notice_of_changes
from deskgate_capabilities.processes.git_files import git_files
from deskgate_capabilities.processes.programs import find_program, is_exposed
from deskgate_capabilities.processes.streams import ChildEnds
from deskgate_capabilities.processes.trees import Started

assert sys.platform == "linux"

from deskgate_capabilities.processes.mounts import Mounts  # noqa: E402
from deskgate_capabilities.processes.trees import SandboxedTree  # noqa: E402

_ISOLATION = (
    "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL", "--die-with-parent",
)  # fmt: skip
# Says that the sandbox stands, and goes no further if Deskgate is no longer there to hear it.
_ANNOUNCE = ("/bin/sh", "-c", 'printf "\\0" >&2 && exec "$@" 2>&1', "sh")
_SYSTEM_PATH = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin"
_RESOLVER = "/etc/resolv.conf"  # often a link into /run
_STAND_IN_HOME = "/run/home"
_RETRY_SECONDS = 10


class Sandbox:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bwrap = self._setsid = self._git = ""
        self._problem: str | None = None
        self._probe_at = 0.0
        self._closed_in_etc: list[str] = []
        # A sandbox dies with the thread that started it, so one lasting thread starts them all.
        self._starter = ThreadPoolExecutor(1, "deskgate-sandbox")
        self._fences_sockets = False

    def problem(self, guard: Guard, root: str) -> str | None:
        """Why a command in `root` cannot be confined, if it cannot. Blocking."""
        if root in ("/", "/run") or any(is_within(root, each) for each in ("/dev", "/sys")):
            return "the folder holds the system itself"
        with self._lock:
            if time.monotonic() >= self._probe_at:
                self._problem = self._probe(guard)
                wait = _RETRY_SECONDS if self._problem else float("inf")
                self._probe_at = time.monotonic() + wait
            return self._problem

    def start(
        self, command: Command, guard: Guard, root: Place, login: dict[str, str], ends: ChildEnds
    ) -> Started:
        """`login` is the person's environment: a caller's own must not choose what is mounted."""
        fences = fences_for(guard, root)
        with Mounts() as mounts:
            home = self._surround(mounts, command, guard, login, fences)
            mounts.add_folder(root.path, fences, read_only=command.read_only)
            mounts.add("--remount-ro", "/", "--chdir", command.launch.cwd)
            for name, value in ({"HOME": home} | command.launch.environment).items():
                mounts.add("--setenv", name, value)
            if command.network:
                mounts.add("--share-net")
                if not self._fences_sockets:
                    program = abstract_sockets.filter_refusing_unix_sockets()
                    mounts.add("--seccomp", mounts.holding(program))
            # In a file, which keeps the values of the environment out of the process list.
            options = mounts.holding(b"".join(os.fsencode(o) + b"\0" for o in mounts.options))
            # A session of its own, so that Ctrl-C and `kill 0` do not reach bubblewrap.
            session = [self._setsid, "-c"] if command.launch.terminal else [self._setsid]
            argv = [self._bwrap, *_ISOLATION, "--args", options, "--", *session, *_ANNOUNCE]
            argv += command.launch.argv
            tree = self._starter.submit(SandboxedTree, argv, ends, mounts.descriptors).result()
        tree.confirm_start()
        if command.read_only:
            return Started(tree)
        return Started(tree, lambda: notice_of_changes(guard, root, fences), fences.caveat)

    def _surround(
        self, mounts: Mounts, command: Command, guard: Guard, login: dict[str, str], fences: Fences
    ) -> str:
        """Mounts all but the folder, and gives the private home."""
        real_home = os.path.normpath(os.path.expanduser("~"))
        exposes_home = is_within(os.path.realpath(real_home), command.root) or real_home == "/"
        home = _STAND_IN_HOME if exposes_home else real_home
        mounts.add_system()
        others = {*guard.private.paths, *(each.route().real for each in guard.roots)}
        unseen = sorted(others - {command.root}, reverse=True)
        for view in surroundings.SYSTEM:
            mounts.leave_out(unseen, view, view)
        for secret in self._closed_in_etc:
            mounts.make_unreadable(secret, os.path.isdir(secret))
        mounts.add("--tmpfs", home)
        toolchains = surroundings.toolchains(guard, real_home, login, network=command.network)
        for seen_at, real in toolchains.items():
            if is_within(real, command.root):
                if real != seen_at:  # a mount would show it without the folder's fences
                    mounts.add("--symlink", real, seen_at)
            else:
                mounts.bind(real, read_only=True, at=seen_at)
                mounts.leave_out(unseen, real, seen_at)
            if exposes_home and is_within(seen_at, real_home):
                mounts.add("--symlink", seen_at, f"{home}/{os.path.relpath(seen_at, real_home)}")
        if self._git:
            files = git_files(self._git, command.launch.cwd, real_home, fences.unreadable)
            for name, content in files.items():
                mounts.add("--file", mounts.holding(content), f"{home}/{name}")
        if command.network and not is_within(resolver := os.path.realpath(_RESOLVER), "/etc"):
            mounts.add("--ro-bind-try", resolver, resolver)
        return home

    def _probe(self, guard: Guard) -> str | None:
        self._bwrap = _trusted("bwrap", f"{os.environ.get('PATH', '')}:{_SYSTEM_PATH}", guard)
        self._setsid = _trusted("setsid", _SYSTEM_PATH, guard)
        self._git = _trusted("git", _SYSTEM_PATH, guard)
        if not (self._bwrap and self._setsid):
            return f"{'util-linux' if self._bwrap else 'bubblewrap'} is not installed"
        if os.geteuid() == 0:
            self._closed_in_etc = surroundings.administrators_secrets()
        if not self._fences_sockets:
            self._fences_sockets = self._starter.submit(abstract_sockets.fence_this_thread).result()
        with Mounts() as mounts:
            mounts.add_system()
            mounts.bind("/etc", read_only=True)  # older versions cannot bind by descriptor
            argv = [self._bwrap, *_ISOLATION, *mounts.options, "--", "/bin/sh", "-c", ":"]
            try:
                trial = self._starter.submit(
                    subprocess.run,
                    argv,
                    input=b"",
                    capture_output=True,
                    env={},
                    pass_fds=mounts.descriptors,
                    timeout=30,
                ).result()
            except (OSError, subprocess.TimeoutExpired) as error:
                return f"bubblewrap does not start ({type(error).__name__})"
        if trial.returncode:
            return f"bubblewrap does not work ({trial.stderr.decode(errors='replace').strip()})"
        return None


def _trusted(name: str, path: str, guard: Guard) -> str:
    """A program that runs on Deskgate's behalf, so not one that an agent could have written."""
    exposed = [root.route().real for root in guard.roots]
    for folder in filter(os.path.isabs, path.split(os.pathsep)):
        program = find_program(name, "/", folder)
        if program and not (is_exposed(program, exposed) and os.access(folder, os.W_OK)):
            return program
    return ""
