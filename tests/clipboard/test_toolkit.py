"""The way that macOS and Windows take, with Qt's offscreen clipboard in the system's place."""

import asyncio
import io
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtWidgets import QWidget

from deskgate_capabilities.clipboard.backends import ToolkitClipboard
from deskgate_capabilities.clipboard.capability import capability_with
from deskgate_capabilities.toolkit import PNG, TEXT
from deskgate_ui.toolkit import PROMPT_NAME, QtToolkit
from tests.support.gate import refusal, running

HISTORY_FLAG = 'application/x-qt-windows-mime;value="CanIncludeInClipboardHistory"'


@pytest.fixture
def clipboard(qapp):
    yield qapp.clipboard()
    qapp.clipboard().clear()  # offscreen, Qt crashes at exit otherwise


@pytest.fixture
def toolkit(clipboard):
    return QtToolkit(lambda title, text: threading.current_thread() is threading.main_thread())


@pytest.fixture
def off_thread(qtbot):
    def run(coroutine):
        with ThreadPoolExecutor(1) as pool:
            result = pool.submit(asyncio.run, coroutine)
            qtbot.waitUntil(result.done, timeout=15_000)
        return result.result()

    return run


@pytest.fixture
def through_gate(toolkit, off_thread, tmp_path):
    async def serve(use):
        backend = ToolkitClipboard(toolkit)
        config = '[clipboard]\nread = "allow"\nwrite = "allow"'
        async with running(tmp_path, lambda at: [capability_with(at, backend)], config) as gate:
            return await use(gate)

    return lambda use: off_thread(serve(use))


def test_text_and_html_are_held_together(through_gate, clipboard):
    async def use(gate):
        written = await gate.call("POST", "/clipboard/write", text="é界", html="<b>é界</b>")
        assert written == {"formats": ["text", "html"]}
        return await gate.call("GET", "/clipboard/read", format="html")

    assert through_gate(use)["text"] == "<b>é界</b>"
    assert clipboard.text() == "é界"


def test_copied_files_are_paths(through_gate, clipboard):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile("/a b/界#1.txt")])
    clipboard.setMimeData(data)
    result = through_gate(lambda gate: gate.call("GET", "/clipboard/read", format="files"))
    assert result["paths"] == ["/a b/界#1.txt"]


def test_the_windows_history_flag_marks_a_secret_only_when_zero(through_gate, clipboard):
    def copy_with(flag):
        data = QMimeData()
        data.setText("words")
        data.setData(HISTORY_FLAG, flag.to_bytes(4, "little"))
        clipboard.setMimeData(data)

    copy_with(0)
    through_gate(lambda gate: refusal(gate.call("GET", "/clipboard/read"), "denied"))
    copy_with(1)
    assert through_gate(lambda gate: gate.call("GET", "/clipboard/read"))["text"] == "words"


def test_an_image_keeps_its_pixels(toolkit, off_thread):
    png = io.BytesIO()
    Image.new("RGBA", (3, 2), (1, 2, 3, 128)).save(png, "PNG")
    off_thread(toolkit.write_clipboard({PNG: png.getvalue()}))
    assert PNG in off_thread(toolkit.clipboard_types())
    read = Image.open(io.BytesIO(off_thread(toolkit.read_clipboard(PNG))))
    assert read.getcolors() == [(6, (1, 2, 3, 128))]


def test_a_write_that_was_given_up_on_never_happens(toolkit, clipboard, qapp):
    async def give_up():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(toolkit.write_clipboard({TEXT: b"late"}), 0.01)

    clipboard.setText("mine")
    asyncio.run(give_up())  # on the GUI thread, which is thus busy throughout
    qapp.processEvents()
    assert clipboard.text() == "mine"


def test_messages_are_shown_from_the_gui_thread(toolkit, off_thread):
    assert off_thread(toolkit.show_message("title", "text")) is True


def test_even_a_prompt_that_came_and_went_is_noticed(toolkit, off_thread, qtbot):
    window = QWidget(windowTitle="Deskgate")
    qtbot.addWidget(window)
    window.show()
    assert off_thread(toolkit.prompt_last_seen()) < math.inf
    window.setObjectName(PROMPT_NAME)
    assert off_thread(toolkit.prompt_last_seen()) == math.inf
    window.hide()
    seen = off_thread(toolkit.prompt_last_seen())
    assert off_thread(toolkit.prompt_last_seen()) == seen
    window.show()
    window.hide()
    assert seen < off_thread(toolkit.prompt_last_seen()) < math.inf
