import os
import sys

import pytest
from hypothesis import settings

from tests.support.systems import SYMLINKS, WINDOWS, windows_environment

if sys.platform != "linux":  # these import a D-Bus library that is installed only there
    collect_ignore = ["desktop/test_screenshot.py", "e2e/test_tray.py"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach the desktop, bus or files of whoever runs it.
for name in list(os.environ):
    if name.startswith(
        ("XDG_", "DBUS_", "DESKGATE_", "CODEX_", "CLAUDE_", "GEMINI_")
    ) or name.endswith(("DISPLAY", "APPDATA")):
        del os.environ[name]
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["DBUS_SESSION_BUS_ADDRESS"] = "unix:path=/nonexistent"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A temporary HOME for every test."""
    path = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(path))
    if WINDOWS:
        for name, value in windows_environment(path).items():
            monkeypatch.setenv(name, value)
    return path


@pytest.fixture(autouse=not SYMLINKS)
def skip_at_the_first_symlink(tmp_path_factory, monkeypatch):
    """Where none can be made, a test runs as far as it can without one."""

    def skip(_target, link, *_, **__):
        if os.path.dirname(link) != str(tmp_path_factory.getbasetemp()):  # pytest's own are there
            pytest.skip("this system makes no symbolic links")

    monkeypatch.setattr(os, "symlink", skip)
