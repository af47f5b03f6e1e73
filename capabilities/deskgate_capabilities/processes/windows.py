"""A process tree on Windows: a job object, which ends its processes when its handle closes."""

import sys

if sys.platform == "win32":
    import ctypes
    import os
    import subprocess
    import threading
    from collections.abc import Sequence
    from ctypes import wintypes

    import psutil

    from deskgate_capabilities.processes.streams import ChildEnds

    _CREATE_SUSPENDED = 0x4
    _EXTENDED_LIMITS = 9
    _KILL_ON_CLOSE = 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE
    _kernel.OpenProcess.restype = wintypes.HANDLE

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, naming only the field that is set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    class WindowsTree:
        def __init__(
            self, argv: Sequence[str], cwd: str, environment: dict[str, str], ends: ChildEnds
        ) -> None:
            self._lock = threading.Lock()
            # Suspended, so that it starts nothing before it is in the job object.
            self._process = subprocess.Popen(
                _command_line(argv),
                stdin=ends.stdin,
                stdout=ends.stdout,
                stderr=ends.stdout if ends.stderr is None else ends.stderr,
                cwd=cwd,
                env=environment,
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW,
            )
            self.keeper: int | None = None
            self._job = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None))
            try:
                self._enclose()
                psutil.Process(self._process.pid).resume()
            except Exception:
                self._process.kill()
                self.wait()
                raise

        def ask_to_end(self) -> None:
            self.kill()  # a program without a window or a shared console cannot be asked

        def kill(self) -> None:
            with self._lock:
                if self._job:
                    _kernel.TerminateJobObject(self._job, 1)

        def wait(self) -> int:
            code = self._process.wait()
            with self._lock:
                _kernel.CloseHandle(self._job)
                self._job = wintypes.HANDLE()
            return code

        def _enclose(self) -> None:
            limits = _Limits(flags=_KILL_ON_CLOSE)
            pid = self._process.pid
            process = wintypes.HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, 0, pid))
            try:
                if not (
                    _kernel.SetInformationJobObject(
                        self._job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
                    )
                    and _kernel.AssignProcessToJobObject(self._job, process)
                ):
                    raise ctypes.WinError(ctypes.get_last_error())
            finally:
                _kernel.CloseHandle(process)

    def _command_line(argv: Sequence[str]) -> str:
        if os.path.basename(argv[0]).lower() == "cmd.exe" and argv[1:-1] == ("/d", "/s", "/c"):
            return f'{subprocess.list2cmdline(argv[:-1])} "{argv[-1]}"'  # cmd has its own quoting
        return subprocess.list2cmdline(argv)
