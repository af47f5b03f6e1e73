import uuid

import pytest

from tests.support.app import BIN, EXE
from tests.support.systems import WINDOWS


@pytest.fixture(autouse=True)
def no_other_settings(monkeypatch):
    for name in ("GEMINI_CLI_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=WINDOWS)
def registry_of_its_own(monkeypatch):
    """The Run key does not move with HOME."""
    import winreg

    from deskgate_installers.autostart import run_key

    key = rf"Software\deskgate-test-{uuid.uuid4().hex}"
    winreg.CreateKey(winreg.HKEY_CURRENT_USER, key).Close()
    monkeypatch.setattr(run_key, "_RUN", key)
    monkeypatch.setattr(run_key, "_APPROVED", f"{key}-approved")
    yield
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


@pytest.fixture
def install(tmp_path):
    """Makes another install of the real commands, in a folder of the given name."""

    def make(name):
        folder = tmp_path / name
        folder.mkdir()
        for command in (f"deskgate{EXE}", f"deskgate-mcp{EXE}"):
            (folder / command).write_bytes((BIN / command).read_bytes())
            (folder / command).chmod(0o755)
        return folder

    return make
