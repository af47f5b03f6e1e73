"""Tunes the C library's allocator for calls that carry megabytes."""

import ctypes
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def reuse_large_blocks() -> None:
    """glibc hands each freed megabyte back to the kernel, and then faults it in page by page."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # not glibc
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_M_MMAP_THRESHOLD, 4 * 1024 * 1024)
            mallopt(_M_TRIM_THRESHOLD, 8 * 1024 * 1024)
