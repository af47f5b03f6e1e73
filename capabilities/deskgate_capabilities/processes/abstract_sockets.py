"""Keeps a command that has the network away from the desktop.

Abstract Unix sockets belong to the network namespace, not the file system, and X11 and D-Bus
listen on them. A command that reached the display could answer Deskgate's prompts itself.
"""

import ctypes
import errno
import platform
import struct

from deskgate.errors import CallError

_PR_SET_NO_NEW_PRIVS = 38
_LANDLOCK_CREATE_RULESET, _LANDLOCK_RESTRICT_SELF = 444, 446
_LANDLOCK_SCOPE_ABSTRACT_SOCKETS = 1

# For each machine: its audit architecture, and the number of socket(2).
_MACHINES = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_IO_URING_SETUP = 425
_FIRST_X32_CALL = 0x40000000
_AF_UNIX = 1
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000


def fence_this_thread() -> bool:
    """Cuts what this thread starts off from others' abstract sockets. Needs Linux 6.12."""
    libc = ctypes.CDLL(None)
    scope = struct.pack("QQQ", 0, 0, _LANDLOCK_SCOPE_ABSTRACT_SOCKETS)
    ruleset = libc.syscall(_LANDLOCK_CREATE_RULESET, scope, ctypes.c_size_t(len(scope)), 0)
    if ruleset < 0:
        return False
    libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    fenced: bool = libc.syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0) == 0
    libc.close(ruleset)
    return fenced


def filter_refusing_unix_sockets() -> bytes:
    """A seccomp program for older kernels. It is blunter: only socket pairs remain."""
    if platform.machine() not in _MACHINES:
        raise CallError(
            "unavailable",
            "On this machine a confined command cannot have the network without also reaching "
            "the desktop. Repeat it with unconfined=true.",
        )
    architecture, socket_call = _MACHINES[platform.machine()]
    program = [  # operation, instructions skipped if true, and if false, operand
        (_LOAD, 0, 0, 4),
        (_IF_EQUAL, 0, 8, architecture),
        (_LOAD, 0, 0, 0),
        (_IF_AT_LEAST, 6, 0, _FIRST_X32_CALL),
        (_IF_EQUAL, 5, 0, _IO_URING_SETUP),  # it can open sockets too
        (_IF_EQUAL, 0, 2, socket_call),
        (_LOAD, 0, 0, 16),
        (_IF_EQUAL, 1, 0, _AF_UNIX),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _FAIL_WITH | errno.EACCES),
        (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS),
    ]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in program)
