import sys

import pytest

from tests.support.app import App

# It imports a D-Bus library that is installed on Linux only.
collect_ignore = [] if sys.platform == "linux" else ["test_tray.py"]


@pytest.fixture
def notes(home):
    folder = home / "notes"
    folder.mkdir()
    (folder / "a.txt").write_bytes(b"hello\n")
    return folder


@pytest.fixture
def app(home, notes):
    """Configured with the folder `notes`, and not yet started."""
    with App(home) as app:
        app.configure('[folders.notes]\npath = "~/notes"\n')
        yield app
