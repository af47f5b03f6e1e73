"""Tunes the C library's allocator for many threads, and calls that carry megabytes."""

import ctypes
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def tune_allocator() -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # not glibc
            mallopt = ctypes.CDLL(None).mallopt
            # glibc hands each freed megabyte back to the kernel, then faults it in page by page.
            mallopt(_M_MMAP_THRESHOLD, 4 * 1024 * 1024)
            mallopt(_M_TRIM_THRESHOLD, 8 * 1024 * 1024)
            # With a heap for each thread, each would in time keep spare memory of its own.
            mallopt(_M_ARENA_MAX, 1)
