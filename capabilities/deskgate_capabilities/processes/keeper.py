"""Runs one unconfined command on Linux or macOS, and leaves none of its processes behind.

This is a program of its own, so that it outlives a Deskgate that was killed. Its stderr is a
socket to Deskgate: the command arrives on it, and its closing means "end everything".
It imports little, since every command waits for it to start.
"""

import sys

if sys.platform != "win32":
    import _thread
    import marshal
    import os
    import signal

    _LIFELINE = 2
    _PR_SET_CHILD_SUBREAPER = 36

    def main() -> None:
        with open(_LIFELINE, "rb", closefd=False) as lifeline:
            argv, cwd, environment, terminal, stderr = marshal.load(lifeline)
        if sys.platform == "linux":
            import ctypes

            # Orphans then become our children, even those that start a session of their own.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        os.write(_LIFELINE, b"\0")
        command = os.fork()
        if command == 0:
            _become(argv, cwd, environment, terminal, stderr)
        signal.signal(signal.SIGTERM, lambda *_: _kill_tree(command))
        _thread.start_new_thread(_kill_when_cut_off, (command,))
        while (ended := os.wait())[0] != command:
            pass
        _kill(-command)
        _kill_orphans()
        code = os.waitstatus_to_exitcode(ended[1])
        os._exit(code if code >= 0 else 128 - code)

    def _become(
        argv: list[str], cwd: str, environment: dict[str, str], terminal: bool, stderr: int | None
    ) -> None:
        try:
            os.dup2(stderr or 1, 2)
            if stderr:
                os.close(stderr)
            if terminal:
                os.login_tty(os.dup(0))
            else:
                os.setsid()
            for ignored in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGINT, signal.SIGHUP):
                signal.signal(ignored, signal.SIG_DFL)
            os.chdir(cwd)
            # Through the shell, which also runs a script that has no #! line.
            os.execve("/bin/sh", ["sh", "-c", 'exec "$@"', "sh", *argv], environment)
        except OSError as error:
            os.write(2, f"{error}\n".encode())
        finally:
            os._exit(126)

    def _kill_when_cut_off(command: int) -> None:
        try:
            os.read(_LIFELINE, 1)
        finally:
            _kill_tree(command)

    def _kill_tree(root: int) -> None:
        parents, doomed = _parents(), [root]
        for pid in doomed:
            doomed += [child for child, parent in parents.items() if parent == pid]
        for pid in reversed(doomed):  # the root last, since its end is ours too
            _kill(pid)

    def _kill_orphans() -> None:
        """Each one that dies hands us its own children."""
        try:
            while True:
                os.waitpid(-1, os.WNOHANG)  # raises once there is no child left
                ours = [pid for pid, parent in _parents().items() if parent == os.getpid()]
                killed = [pid for pid in ours if _kill(pid)]
                if ours and not killed:
                    return  # they run as another user
                for pid in killed:
                    os.waitpid(pid, 0)
        except ChildProcessError:
            return

    def _kill(pid: int) -> bool:
        try:
            os.kill(pid, signal.SIGKILL)
        except OSError:
            return False
        return True

    def _parents() -> dict[int, int]:
        if sys.platform == "linux":
            parents = {}
            for name in filter(str.isdigit, os.listdir("/proc")):
                try:
                    with open(f"/proc/{name}/stat", "rb") as stat:
                        parents[int(name)] = int(stat.read().rpartition(b") ")[2].split()[1])
                except (OSError, IndexError):
                    continue
        else:
            with os.popen("/bin/ps -axo pid=,ppid=") as rows:
                parents = {int(pid): int(parent) for pid, parent in map(str.split, rows)}
        return parents

    if __name__ == "__main__":
        main()
