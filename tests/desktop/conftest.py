import pytest

from deskgate_capabilities.desktop.capability import desktop_capability
from tests.support.desktop import Desktop
from tests.support.gate import running
from tests.support.sessions import enter


@pytest.fixture(scope="module")
def x11_desktop(tmp_path_factory):
    with Desktop(tmp_path_factory.mktemp("desktop")) as desktop:
        yield desktop


@pytest.fixture
def x11(x11_desktop, monkeypatch):
    return enter(x11_desktop, monkeypatch)


@pytest.fixture
def serve(tmp_path):
    """Starts the service in whichever session the test has entered."""

    def serve(config=None, toolkit=None):
        return running(tmp_path / "app", lambda at: [desktop_capability(at, toolkit)], config)

    return serve
