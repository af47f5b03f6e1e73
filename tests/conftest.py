import os

import pytest
from hypothesis import settings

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
    monkeypatch.setenv("USERPROFILE", str(path))
    return path
