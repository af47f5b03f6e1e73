import asyncio
import base64
import io
import sys

import pytest
from jeepney import DBusAddress, MessageType, message_bus, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection
from PIL import Image, ImageGrab

from tests.support.gate import refusal
from tests.support.sessions import enter, sway_desktop
from tests.support.waiting import wait_until

ALLOWED = "[desktop]\nscreenshot = 'allow'"
RED_SQUARE = """
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel
app = QApplication([])
square = QLabel(styleSheet="background: red")
square.setWindowFlag(Qt.X11BypassWindowManagerHint)
square.setGeometry(100, 50, 40, 30)
square.show()
app.exec()
"""


def screenshot(gate, **arguments):
    return gate.call("GET", "/desktop/screenshot", **arguments)


def picture_in(result):
    return Image.open(io.BytesIO(base64.b64decode(result["image"]["base64"])))


async def test_the_picture_in_the_prompt_is_the_one_sent(serve, x11):
    def is_red():
        return ImageGrab.grab(xdisplay=x11.env["DISPLAY"]).getpixel((100, 50)) == (255, 0, 0)

    square = x11.start(sys.executable, "-c", RED_SQUARE)
    wait_until(is_red, "the square")
    async with serve() as gate:
        call = screenshot(gate, region=[100, 50, 41, 30])
        await gate.prompt()
        x11.stop(square)
        wait_until(lambda: not is_red(), "the square to go")
        prompt = await gate.answer()
        result = await call
    assert result["screen"] == {"width": 1600, "height": 1000}
    assert base64.b64decode(result["image"]["base64"]) == prompt.question.preview.image
    assert sorted(picture_in(result).getcolors()) == [(30, (0, 0, 0)), (1200, (255, 0, 0))]


async def test_a_region_must_lie_on_the_screen(serve, x11):
    async with serve(ALLOWED) as gate:
        for region in ([0, 0, 0, 5], [-1, 0, 5, 5], [1, 2, 3], [1599, 0, 2, 1], [0, 0, 1, 10**12]):
            await refusal(screenshot(gate, region=region), "invalid")
        assert picture_in(await screenshot(gate)).size == (1600, 1000)


async def test_sway_is_captured(serve, home, monkeypatch):
    with sway_desktop(home) as desktop:
        enter(desktop, monkeypatch)
        async with serve(ALLOWED) as gate:
            assert picture_in(await screenshot(gate)).size == (800, 600)


class TestWaylandWithoutGrim:
    @pytest.fixture(autouse=True)
    def session(self, x11, monkeypatch, tmp_path):
        monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "no-capture"))

    @pytest.fixture
    def answer_as_portal(self, x11):
        with open_dbus_connection(x11.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
            bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))

            def answer(code, results):
                while (
                    call := bus.receive(timeout=15)
                ).header.message_type != MessageType.method_call:
                    pass
                request = DBusAddress("/request/1", interface="org.freedesktop.portal.Request")
                bus.send(new_signal(request, "Response", "ua{sv}", (code, results)))
                bus.send(new_method_return(call, "o", (request.object_path,)))

            yield lambda *response: asyncio.to_thread(answer, *response)

    async def test_the_portal_s_file_is_sent_and_removed(self, serve, answer_as_portal, tmp_path):
        saved = tmp_path / "Screenshot é.png"
        Image.new("RGB", (20, 10), "blue").save(saved)
        async with serve(ALLOWED) as gate:
            call = screenshot(gate)
            await answer_as_portal(0, {"uri": ("s", saved.as_uri())})
            assert picture_in(await call).getcolors() == [(200, (0, 0, 255))]
        assert not saved.exists()

    async def test_the_portal_may_refuse(self, serve, answer_as_portal):
        async with serve(ALLOWED) as gate:
            call = screenshot(gate)
            await answer_as_portal(1, {})
            assert "refused" in (await refusal(call, "unavailable")).message

    async def test_x11_s_partial_view_does_not_stand_in(self, serve):
        async with serve(ALLOWED) as gate:
            assert "xdg-desktop-portal" in (await refusal(screenshot(gate), "unavailable")).message
