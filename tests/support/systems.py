"""Marks for tests that cannot run on every system. Each takes the reason."""

import ctypes
import os
import sys
import tempfile

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")


def posix_only(reason):
    return pytest.mark.skipif(WINDOWS, reason=f"not on Windows: {reason}")


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"Linux only: {reason}")


def not_on_wine(reason):
    return pytest.mark.skipif(WINE, reason=f"not on Wine: {reason}")


needs_port_owners = not_on_wine("it does not say who owns a connection")


def _makes_symlinks():
    """Windows does only in Developer Mode. Wine reports success and makes nothing."""
    with tempfile.TemporaryDirectory() as folder:
        link = os.path.join(folder, "link")
        try:
            os.symlink("target", link)
        except OSError:
            return False
        return os.path.islink(link)


SYMLINKS = not WINDOWS or _makes_symlinks()


def windows_environment(home):
    """What keeps a program on Windows in `home`; platformdirs would ask the system instead."""
    return {
        "USERPROFILE": str(home),
        "WIN_PD_OVERRIDE_APPDATA": str(home / "AppData/Roaming"),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(home / "AppData/Local"),
    }
