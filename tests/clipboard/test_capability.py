import pytest

from deskgate_capabilities.clipboard.capability import clipboard_capability
from tests.support.gate import refusal, running
from tests.support.sessions import stored_history
from tests.support.systems import linux_only

ALLOWED = '[clipboard]\nread = "allow"\nwrite = "allow"'


def clipboard_only(locations):
    return [clipboard_capability(locations, None)]


async def refusals(gate):
    calls = gate.call("GET", "/clipboard/read"), gate.call("POST", "/clipboard/write", text="a")
    return [(await refusal(call, "unavailable")).message for call in calls]


@pytest.mark.parametrize(
    ("variable", "remedy"),
    [
        (None, "without a display"),
        ("DISPLAY", "package xclip"),
        ("WAYLAND_DISPLAY", "wl-clipboard"),
    ],
)
@linux_only("it is about X11 and Wayland")
async def test_what_cannot_work_is_unlisted_and_names_the_remedy(
    tmp_path, monkeypatch, variable, remedy
):
    monkeypatch.setenv("PATH", str(tmp_path))
    if variable:
        monkeypatch.setenv(variable, str(tmp_path / "none"))
    async with running(tmp_path, clipboard_only) as gate:
        assert "/clipboard" not in repr(gate.service.catalog.describe())
        assert all(remedy in message for message in await refusals(gate))


@linux_only("it is about X11 and Wayland")
async def test_a_desktop_that_is_gone_is_never_a_success(tmp_path, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    async with running(tmp_path, clipboard_only, ALLOWED) as gate:
        assert all("cannot reach the clipboard" in message for message in await refusals(gate))


@pytest.mark.parametrize("desktop", ["x11"], indirect=True)
async def test_the_history_keeps_no_contents(other, tmp_path):
    async with running(tmp_path, clipboard_only, ALLOWED) as gate:
        await gate.call("POST", "/clipboard/write", text="private words", html="private markup")
        assert (await gate.call("GET", "/clipboard/read"))["text"] == "private words"
    assert b"replace the clipboard" in stored_history(gate)
    assert b"private" not in stored_history(gate)
