"""Real drives that fill up or hang, in a mount namespace that ends with the test."""

import ctypes
import functools
import importlib
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.soak.subject import CHECKOUT

_UNSHARE = ["unshare", "--map-root-user", "--mount"]
_SKIPPED = 77
_DETACH = 2


def in_own_mounts(test):
    """Runs a test that takes `home` in a process of its own, where it may mount."""

    @functools.wraps(test)
    def outside(home):
        if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"]).returncode:
            pytest.skip("needs a mount namespace")
        inside = [sys.executable, "-m", __name__, test.__code__.co_filename, test.__name__, home]
        code = subprocess.run([*_UNSHARE, *inside], cwd=CHECKOUT).returncode
        if code == _SKIPPED:
            pytest.skip("needs /dev/fuse")
        assert code == 0, "see the captured error output"

    return outside


def small_drive(folder, megabytes):
    folder.mkdir()
    _mount("tmpfs", folder, f"size={megabytes}m")
    return folder


@contextmanager
def hung(folder):
    """Covers `folder` with a FUSE mount whose server never answers, so every use of it blocks."""
    try:
        device = os.open("/dev/fuse", os.O_RDWR)
    except OSError:
        sys.exit(_SKIPPED)
    _mount("fuse", folder, f"fd={device},rootmode=40000,user_id=0,group_id=0")
    try:
        yield
    finally:
        os.close(device)  # what was blocked now fails
        ctypes.CDLL(None).umount2(bytes(folder), _DETACH)


def _mount(kind, folder, options):
    mount = ctypes.CDLL(None, use_errno=True).mount
    if mount(b"soak", bytes(folder), kind.encode(), ctypes.c_ulong(0), options.encode()):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


if __name__ == "__main__":
    file, name, home = sys.argv[1:]
    getattr(importlib.import_module(f"tests.soak.{Path(file).stem}"), name).__wrapped__(Path(home))
