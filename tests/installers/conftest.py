import pytest

from tests.support.app import BIN


@pytest.fixture(autouse=True)
def no_other_settings(monkeypatch):
    for name in ("GEMINI_CLI_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def install(tmp_path):
    """Makes another install of the real commands, in a folder of the given name."""

    def make(name):
        folder = tmp_path / name
        folder.mkdir()
        for command in ("deskgate", "deskgate-mcp"):
            (folder / command).write_bytes((BIN / command).read_bytes())
            (folder / command).chmod(0o755)
        return folder

    return make
