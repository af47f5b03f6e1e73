import base64
import io
import math
from subprocess import PIPE

from PIL import Image

from tests.benchmarks.cases.case import WHOLE, case
from tests.benchmarks.report import KB
from tests.support.waiting import wait_until

COPIED = (KB, 600 * KB)
SCREEN_WIDTH, SCREEN_HEIGHT = 1600, 1000
SCREEN = SCREEN_WIDTH * SCREEN_HEIGHT
XCLIP = ("xclip", "-selection", "clipboard")


def pasted(job):
    return job.stage.desktop.run(*XCLIP, "-out", encoding="utf-8").stdout


@case("GET /clipboard/read", "{bytes}", COPIED)
def read(job):
    text = job.inputs.text(job.size)

    def copy():
        owner = job.stage.desktop.start(*XCLIP, "-quiet", stdin=PIPE)
        with owner.stdin:
            owner.stdin.write(text.encode())
        wait_until(lambda: pasted(job) == text, "the clipboard")

    job.keep(copy)
    assert job.timed(**WHOLE)["text"] == text


@case("POST /clipboard/write", "{bytes}", COPIED)
def write(job):
    changing = job.keep(lambda: job.inputs.marked("copied", job.size))
    changing.advance()
    job.timed(text=changing.content)
    assert pasted(job) == changing.content


@case("GET /desktop/info")
def info(job):
    assert "Linux" in str(job.timed())


@case("POST /desktop/notify", calls=3)
def notify(job):
    assert job.timed(title="Build", text=job.inputs.text(200))["sent"]


@case("POST /desktop/open", "with a stand-in for `xdg-open`", calls=6)
def open_(job):
    document = job.inputs.folder / "document.txt"
    job.keep(lambda: document.write_bytes(job.inputs.text(4 * KB).encode()))
    job.stage.opened.write_text("")
    job.timed(path=document)
    wait_until(lambda: document.name in job.stage.opened.read_text(), "the viewer")


@case("GET /desktop/screenshot", "{} pixels, nearly blank", (SCREEN // 100, SCREEN), SCREEN)
def screenshot(job):
    scale = math.sqrt(job.size / SCREEN)
    size = round(SCREEN_WIDTH * scale), round(SCREEN_HEIGHT * scale)
    image = job.timed(region=[0, 0, *size])["image"]
    assert Image.open(io.BytesIO(base64.b64decode(image["base64"]))).size == size
