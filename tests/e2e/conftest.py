import pytest

from tests.support.app import App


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
