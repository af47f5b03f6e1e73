"""Reads the system's table of processes."""

import functools
import os
import sys
from contextlib import suppress
from typing import Any, NamedTuple

import psutil


class Process(NamedTuple):
    pid: int
    parent: int
    name: str
    user: str
    argv: tuple[str, ...]
    memory: int  # resident, in bytes
    cpu_seconds: float
    started: float  # as time.time(); with the pid, it tells one process from any other


def every_process() -> list[Process]:
    return [process for pid in psutil.pids() if (process := find(pid))]


def listening_on(port: int) -> set[int]:
    """The pids with a TCP listener or an unconnected UDP socket on `port`."""
    try:
        sockets = [(each.pid, each.laddr, each.raddr) for each in psutil.net_connections()]
    except psutil.AccessDenied:  # macOS answers only process by process
        sockets = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                sockets += [(process.pid, s.laddr, s.raddr) for s in process.net_connections()]
    return {pid for pid, near, far in sockets if pid and near and near.port == port and not far}


if sys.platform == "linux":
    import pwd

    _TICKS = os.sysconf("SC_CLK_TCK")
    _PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
    _KERNEL_THREAD = 0x00200000
    # Read once, so that setting the clock does not change who a process is.
    _boot_time = functools.cache(psutil.boot_time)

    def find(pid: int) -> Process | None:
        """Straight from /proc, which is several times quicker than asking psutil."""
        try:
            front, _, back = _read(f"/proc/{pid}/stat").rpartition(b") ")
            fields = back.split(None, 22)
            if not fields or int(fields[6]) & _KERNEL_THREAD:
                return None
            command = _read(f"/proc/{pid}/cmdline").decode(errors="replace").rstrip("\0")
            uid = os.stat(f"/proc/{pid}").st_uid
        except OSError:
            return None
        argv = tuple(command.split("\0")) if command else ()
        name = front.partition(b"(")[2].decode(errors="replace")
        if len(name) == 15 and argv and (whole := os.path.basename(argv[0])).startswith(name):
            name = whole  # the kernel keeps 15 characters
        return Process(
            pid=pid,
            parent=int(fields[1]),
            name=name,
            user=_user_name(uid),
            argv=argv,
            memory=int(fields[21]) * _PAGE_BYTES,
            cpu_seconds=(int(fields[11]) + int(fields[12])) / _TICKS,
            started=_boot_time() + int(fields[19]) / _TICKS,
        )

    def _read(path: str) -> bytes:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 16384)
        finally:
            os.close(descriptor)

    @functools.lru_cache(256)
    def _user_name(uid: int) -> str:
        try:
            return pwd.getpwuid(uid).pw_name
        except KeyError:
            return str(uid)

else:

    def find(pid: int) -> Process | None:
        wanted = ["ppid", "name", "username", "cmdline", "memory_info", "cpu_times", "create_time"]
        facts: dict[str, Any] = dict.fromkeys(wanted)  # None for what the system withholds
        try:
            process = psutil.Process(pid)
            with process.oneshot():
                for name in wanted:
                    # psutil passes on the refusals that it does not know as plain OSErrors.
                    with suppress(OSError):
                        facts |= process.as_dict([name])
        except (psutil.Error, OSError):
            return None
        argv = tuple(facts["cmdline"] or ())
        return Process(
            pid=pid,
            parent=facts["ppid"] or 0,
            name=facts["name"] or (os.path.basename(argv[0]) if argv else ""),
            user=facts["username"] or "",
            argv=argv,
            memory=facts["memory_info"].rss if facts["memory_info"] else 0,
            cpu_seconds=sum(facts["cpu_times"][:2]) if facts["cpu_times"] else 0,
            started=facts["create_time"] or 0,
        )
