"""Marks for tests that cannot run on every system. Each takes the reason."""

import sys

import pytest

WINDOWS = sys.platform == "win32"


def posix_only(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"not on Windows: {reason}")


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"Linux only: {reason}")
