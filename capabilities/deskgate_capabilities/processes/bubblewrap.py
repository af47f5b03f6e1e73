"""The sandbox on Linux."""

import os
import shlex
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from deskgate.errors import CallError
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.names import is_within
from deskgate_capabilities.processes import abstract_sockets, surroundings
from deskgate_capabilities.processes.command import Command
from deskgate_capabilities.processes.fences import Fences, fences_for, notice_of_changes
from deskgate_capabilities.processes.git_files import GIT_CONFIG, git_setup
from deskgate_capabilities.processes.programs import find_program, is_exposed
from deskgate_capabilities.processes.streams import ChildEnds
from deskgate_capabilities.processes.trees import Launch, Started

assert sys.platform == "linux"

from deskgate_capabilities.processes.mounts import Mounts  # noqa: E402
from deskgate_capabilities.processes.trees import SandboxedTree  # noqa: E402

_ISOLATION = (
    "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session",
)  # fmt: skip
_SCRIPT = f"{surroundings.SETUP}/start"
# Says that the sandbox stands, and goes on only when Deskgate answers that its fences do too.
_ANNOUNCE = ("/bin/sh", "-c", f'printf "\\0" >&2 && read -r _ <&2 && . {_SCRIPT}', "sh")
_SYSTEM_PATH = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin"
_RESOLVER = "/etc/resolv.conf"  # often a link into /run
_STAND_IN_HOME = "/run/home"
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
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
        launch, real_home = command.launch, os.path.normpath(os.path.expanduser("~"))
        with Mounts() as mounts:
            home = _surround(mounts, command, guard, login, real_home)
            mounts.bind(root.path, read_only=command.read_only)
            if command.network:
                self._share_network(mounts)
            with self._standing(mounts, launch.argv, ends) as tree:
                fences = fences_for(guard, root)  # while bubblewrap is at work
                files, preparation = git_setup(self._git, command, real_home, fences.unreadable)
                files[_SCRIPT] = self._script(launch, home, preparation)
                tree.confirm_start()
                closed = [each for each in self._closed_in_etc if not _overlap(each, root.path)]
                mounts.put_up(root.path, fences, closed)
                first_process = mounts.first_process()
                for path, content in files.items():
                    with open(f"/proc/{first_process}/root{path}", "wb") as file:
                        file.write(content)
                tree.release(first_process)
        if command.read_only:
            return Started(tree)
        return Started(tree, lambda: notice_of_changes(guard, root, fences), fences.caveat)

    @contextmanager
    def _standing(
        self, mounts: Mounts, argv: tuple[str, ...], ends: ChildEnds
    ) -> Iterator[SandboxedTree]:
        """Starts a sandbox that waits to be released, and ends it if that goes wrong."""
        mounts.add("--remount-ro", "/", "--chdir", "/")
        line = [self._bwrap, *_ISOLATION, *mounts.options, "--", *_ANNOUNCE, *argv]
        tree = self._starter.submit(SandboxedTree, line, ends, mounts.descriptors).result()
        try:
            yield tree
        except BaseException:
            tree.abandon()
            raise

    def _script(self, launch: Launch, home: str, preparation: str) -> bytes:
        """Only this applies the caller's directory and environment, when the fences stand.

        Any sooner, LD_PRELOAD would run before them, and the directory could lie beneath one.
        """
        lines = ["exec 2>&1", f"cd {shlex.quote(launch.cwd)} || exit 126", "unset OLDPWD"]
        lines += [f"export HOME={shlex.quote(home)}", preparation]
        lines += [f"command export {n}={shlex.quote(v)}" for n, v in launch.environment.items()]
        # The terminal gets a session of its own, so that Ctrl-C reaches only the command.
        session = shlex.join([self._setsid, "-c"]) if launch.terminal else ""
        return os.fsencode("\n".join([*lines, f'exec {session} "$@"']))

    def _share_network(self, mounts: Mounts) -> None:
        mounts.add("--share-net")
        if not is_within(resolver := os.path.realpath(_RESOLVER), "/etc"):
            mounts.add("--ro-bind-try", resolver, resolver)
        if not self._fences_sockets:
            mounts.add("--seccomp", mounts.holding(abstract_sockets.filter_refusing_unix_sockets()))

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
        try:
            with open(os.devnull, "r+b") as nowhere, Mounts() as mounts:
                ends = ChildEnds(nowhere.fileno(), nowhere.fileno())
                with self._standing(mounts, (), ends) as tree:
                    tree.confirm_start()
                    mounts.put_up("/tmp", Fences(), ["/var/tmp"])
                tree.abandon()
        except OSError as error:
            return f"bubblewrap does not start ({type(error).__name__})"
        except CallError as error:
            return f"bubblewrap does not work ({error.excerpt}){_remedy()}"
        return None


def _surround(
    mounts: Mounts, command: Command, guard: Guard, login: dict[str, str], real_home: str
) -> str:
    """Mounts all but the system and the folder, and gives the private home."""
    exposes_home = is_within(os.path.realpath(real_home), command.root) or real_home == "/"
    home = _STAND_IN_HOME if exposes_home else real_home
    others = {*guard.private.paths, *(each.route().real for each in guard.roots)}
    unseen = sorted(others - {command.root}, reverse=True)
    for view in surroundings.SYSTEM:
        mounts.leave_out(unseen, view, view)
    mounts.add("--tmpfs", surroundings.SETUP, "--tmpfs", home)
    mounts.add("--symlink", GIT_CONFIG, f"{home}/.gitconfig")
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
    return home


def _overlap(one: str, other: str) -> bool:
    return is_within(one, other) or is_within(other, one)


def _remedy() -> str:
    with suppress(OSError):
        if _APPARMOR_SWITCH.read_text().strip() == "1":
            return "; this system wants an AppArmor profile for it, as docs/commands.md describes"
    return ""


def _trusted(name: str, path: str, guard: Guard) -> str:
    """A program that runs on Deskgate's behalf, so not one that an agent could have written."""
    exposed = [root.route().real for root in guard.roots]
    for folder in filter(os.path.isabs, path.split(os.pathsep)):
        program = find_program(name, "/", folder)
        if program and not (is_exposed(program, exposed) and os.access(folder, os.W_OK)):
            return program
    return ""
