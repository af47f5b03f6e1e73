"""The connecting end of the owner-only local socket. Standard library only, and blocking."""

import io
import os
import sys

if sys.platform == "win32":
    import _winapi
    import ctypes
    import time
    from ctypes import wintypes

    _PATIENCE_WHEN_BUSY = 50

    def pipe_file(run_folder: str) -> str:
        """Holds the app's process id and its pipe's name, which is new at every start."""
        return os.path.join(run_folder, "pipe")

    class _Pipe(io.RawIOBase):
        """Overlapped, because on a plain handle a waiting read blocks every write."""

        def __init__(self, handle: int, seconds: float | None) -> None:
            self.handle = handle
            self._milliseconds = int(seconds * 1000) if seconds else _winapi.INFINITE

        def readable(self) -> bool:
            return True

        def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
            try:
                reading, _ = _winapi.ReadFile(self.handle, len(buffer), overlapped=True)
                if _winapi.WaitForSingleObject(reading.event, self._milliseconds):
                    reading.cancel()
                    raise TimeoutError
                count, _ = reading.GetOverlappedResult(True)
            except BrokenPipeError:
                return 0
            buffer[:count] = reading.getbuffer() or b""
            return count

        def close(self) -> None:
            if not self.closed:
                _winapi.CloseHandle(self.handle)
            super().close()

    class Connection:
        def __init__(self, run_folder: str, seconds: float | None = None) -> None:
            with open(pipe_file(run_folder), encoding="ascii") as file:
                pid, name = file.read().split()
            self._pipe = _Pipe(_open_pipe(name), seconds)
            # After a crash another user could have taken over the name.
            owner = wintypes.ULONG()
            handle = wintypes.HANDLE(self._pipe.handle)
            ctypes.windll.kernel32.GetNamedPipeServerProcessId(handle, ctypes.byref(owner))
            if owner.value != int(pid):
                self._pipe.close()
                raise ConnectionRefusedError("another process owns the pipe")
            self.lines = io.BufferedReader(self._pipe, 1 << 16)

        def send(self, data: bytes) -> None:
            writing, _ = _winapi.WriteFile(self._pipe.handle, data, overlapped=True)
            writing.GetOverlappedResult(True)

        def close(self) -> None:
            self.lines.close()

    def _open_pipe(name: str) -> int:
        access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
        flags = _winapi.FILE_FLAG_OVERLAPPED
        for _ in range(_PATIENCE_WHEN_BUSY):
            try:
                return _winapi.CreateFile(name, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
            except OSError as error:
                if error.winerror != _winapi.ERROR_PIPE_BUSY:
                    raise
                time.sleep(0.02)
        raise ConnectionRefusedError("the pipe is busy")

else:
    import socket
    from collections.abc import Callable

    _LONGEST_ADDRESS = 103

    def with_address(run_folder: str, use: Callable[[str], None]) -> None:
        """Bind or connect. A socket's path is limited to about 100 bytes; Linux has a way round."""
        path = os.path.join(run_folder, "socket")
        if len(os.fsencode(path)) <= _LONGEST_ADDRESS or sys.platform != "linux":
            use(path)
            return
        folder = os.open(run_folder, os.O_RDONLY)
        try:
            use(f"/proc/self/fd/{folder}/socket")
        finally:
            os.close(folder)

    class Connection:
        def __init__(self, run_folder: str, seconds: float | None = None) -> None:
            # In a folder that another user made, the socket could be theirs.
            if os.stat(run_folder).st_uid != os.getuid():
                raise PermissionError(f"{run_folder} belongs to another user")
            self._socket = socket.socket(socket.AF_UNIX)
            self._socket.settimeout(seconds)
            try:
                with_address(run_folder, self._socket.connect)
            except OSError:
                self._socket.close()
                raise
            self.lines = io.BufferedReader(socket.SocketIO(self._socket, "rb"), 1 << 16)

        def send(self, data: bytes) -> None:
            self._socket.sendall(data)

        def close(self) -> None:
            self.lines.close()
            self._socket.close()
