"""Who owns the far end of a loopback TCP connection."""

import ctypes
import os
import re
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Literal

Owner = Literal["trusted", "other_user", "unknown"]
_End = tuple[IPv4Address | IPv6Address, int]


def address_of(host: str | bytes) -> IPv4Address | IPv6Address:
    """The address, with an IPv4 one that a dual-stack socket shows as IPv6 unwrapped."""
    address = ip_address(host)
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def peer_owner(ours: tuple[str, int], theirs: tuple[str, int]) -> Owner:
    """Trusted are this user, the administrator and system accounts. Blocks briefly."""
    try:
        return _owner((address_of(theirs[0]), theirs[1]), (address_of(ours[0]), ours[1]))
    except (OSError, ValueError, struct.error):
        return "unknown"


if sys.platform == "win32":

    def _owner(local: _End, remote: _End) -> Owner:
        import psutil

        with suppress(psutil.Error):
            for row in psutil.net_connections("tcp"):
                ends = [(address_of(end.ip), end.port) for end in (row.laddr, row.raddr) if end]
                if row.pid and ends == [local, remote]:
                    return "trusted" if _is_trusted_process(row.pid) else "other_user"
        return "unknown"

    def _is_trusted_process(pid: int) -> bool:
        import psutil

        with suppress(psutil.AccessDenied):
            if psutil.Process(pid).username() == psutil.Process().username():
                return True
        # A service's account is hidden from us, but only an administrator can install one.
        for service in psutil.win_service_iter():
            with suppress(psutil.Error, OSError):
                if service.pid() == pid:
                    return True
        return pid == 4  # the kernel, which listens on behalf of http.sys

elif sys.platform == "darwin":

    def _owner(local: _End, remote: _End) -> Owner:
        uids = {(near, far): uid for near, far, uid in _darwin_sockets(_darwin_table())}
        # Our own end must show our own uid, or the table's layout is not the one we know.
        if uids.get((remote, local)) != os.geteuid() or (local, remote) not in uids:
            return "unknown"
        uid = uids[local, remote]
        return "trusted" if uid == os.geteuid() or uid < 500 else "other_user"

    def _darwin_table() -> bytes:
        """Unlike psutil and lsof, this shows every user's sockets without being root."""
        sysctl = ctypes.CDLL(None, use_errno=True).sysctlbyname
        name, size, nothing = b"net.inet.tcp.pcblist_n", ctypes.c_size_t(), ctypes.c_size_t()
        sysctl(name, None, ctypes.byref(size), None, nothing)
        table = ctypes.create_string_buffer(size.value)
        if sysctl(name, table, ctypes.byref(size), None, nothing):
            raise OSError(ctypes.get_errno(), "The TCP table cannot be read.")
        return table.raw[: size.value]

    def _darwin_sockets(table: bytes) -> Iterator[tuple[_End, _End, int]]:
        """Between a header and a trailer of 24 bytes, each xinpcb_n precedes its xsocket_n."""
        offset, ends = 24, None
        while offset + 24 < len(table):
            length, kind = struct.unpack_from("=II", table, offset)
            if kind == 0x10:
                far_port, port, flags, far, near = struct.unpack_from(
                    "!16xHH24xB3x16s16s", table, offset
                )
                start = 12 if flags & 1 else 0  # an IPv4 address fills the last four bytes
                ends = (address_of(near[start:]), port), (address_of(far[start:]), far_port)
            elif kind == 0x01 and ends:
                yield *ends, struct.unpack_from("=64xI", table, offset)[0]
                ends = None
            offset += max(8, (length + 7) // 8 * 8)

else:
    _AWAITING_DATA = "03"  # held for a listener that defers accepting; shows that listener's uid
    _SYSTEMD_DYNAMIC_UIDS = range(61184, 65520)

    def _owner(local: _End, remote: _End) -> Owner:
        port = f":{local[1]:04X}"
        for _, near, far, state, _, _, _, uid, _, inode, *_ in _linux_sockets():
            if not near.endswith(port) or (_linux_end(near), _linux_end(far)) != (local, remote):
                continue
            # Some kernels show a socket as root's until it is accepted and after it is closed.
            if inode != "0" or state == _AWAITING_DATA:
                return "trusted" if _is_trusted_uid(int(uid)) else "other_user"
        return "unknown"

    def _linux_sockets() -> Iterator[list[str]]:
        for table in ("/proc/net/tcp", "/proc/net/tcp6"):
            with suppress(FileNotFoundError):
                yield from map(str.split, Path(table).read_text().splitlines()[1:])

    def _linux_end(text: str) -> _End:
        address, port = text.split(":")
        words = [int(address[at : at + 8], 16) for at in range(0, len(address), 8)]
        return address_of(struct.pack(f"={len(words)}I", *words)), int(port, 16)

    def _is_trusted_uid(uid: int) -> bool:
        # Not "nobody": inside a user namespace, every foreign user appears under that uid.
        return uid in (0, os.geteuid()) or uid in _SYSTEMD_DYNAMIC_UIDS or uid < _first_human_uid()

    def _first_human_uid() -> int:
        with suppress(OSError):
            if found := re.search(rb"(?m)^UID_MIN\s+(\d+)", Path("/etc/login.defs").read_bytes()):
                return min(int(found[1]), 1000)  # a raised minimum leaves older people below it
        return 1000
