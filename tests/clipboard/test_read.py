import asyncio
import base64
import io
import signal

import psutil
import pytest
from PIL import Image

from deskgate_capabilities.clipboard.clipboard import LARGEST_TEXT_BYTES
from tests.support.gate import refusal

HINT = "x-kde-passwordManagerHint"


def read(gate, **arguments):
    return gate.call("GET", "/clipboard/read", **arguments)


async def test_text_arrives_unchanged(open_gate, other):
    for text in ("é界 🙂", "a\r\nb\n\n", " -n\0x"):
        other.copy(text)
        assert await read(open_gate) == {"format": "text", "formats": ["text"], "text": text}


async def test_an_empty_clipboard_is_empty_text(open_gate):
    assert await read(open_gate) == {"format": "text", "formats": [], "text": ""}


async def test_a_missing_format_names_those_on_offer(open_gate, other):
    other.copy("words")
    error = await refusal(read(open_gate, format="image"), "not_found")
    assert error.details == {"formats": ["text"]}


async def test_each_format_of_one_item_can_be_read(open_gate, other):
    files = "file:///tmp/a%20b.txt\r\nfile:///tmp/%E7%95%8C%0A.png\r\n"
    other.offer({"text/plain": "bold", "text/html": "<b>böld</b>", "text/uri-list": files})
    plain = await read(open_gate)
    assert (plain["text"], plain["formats"]) == ("bold", ["text", "files", "html"])
    assert (await read(open_gate, format="html"))["text"] == "<b>böld</b>"
    paths = ["/tmp/a b.txt", "/tmp/界\n.png"]
    assert (await read(open_gate, format="files"))["paths"] == paths
    cut = await read(open_gate, format="files", max_bytes=20)
    rest = await read(open_gate, format="files", cursor=cut["next"])
    assert (cut["paths"], rest["paths"]) == (paths[:1], paths[1:])


async def test_the_previewed_image_is_the_one_sent(gate, other):
    png = io.BytesIO()
    Image.new("RGB", (30, 20), "red").save(png, "PNG")
    other.copy(png.getvalue(), "image/png")
    call = read(gate)
    await gate.prompt()
    other.copy("something else")
    prompt = await gate.answer()
    sent = base64.b64decode((await call)["image"]["base64"])
    assert sent == prompt.question.preview.image
    assert Image.open(io.BytesIO(sent)).convert("RGB").getcolors() == [(600, (255, 0, 0))]


async def test_the_previewed_text_is_sent_in_pages_after_one_prompt(gate, other):
    text = "界" * 30_000
    other.copy(text)
    call = read(gate)
    await gate.prompt()
    other.copy("copied after the prompt appeared")
    prompt = await gate.answer()
    pages = [await call]
    while "next" in pages[-1]:
        pages.append(await read(gate, cursor=pages[-1]["next"]))
    assert len(pages) == 3
    assert "".join(page["text"] for page in pages) == text == prompt.question.preview.text
    assert len(gate.person.seen) == 1


async def test_a_secret_is_withheld_from_the_agent_and_the_prompt(gate, other):
    other.offer({"text/plain": "hunter2", HINT: "secret"})
    call = read(gate)
    prompt = await gate.answer()
    error = await refusal(call, "denied")
    assert "marked as secret" in error.message
    assert "hunter2" not in repr((prompt, error.to_json()))


@pytest.mark.parametrize("desktop", ["x11"], indirect=True)
async def test_a_secret_copied_during_the_read_is_withheld(open_gate, other):
    other.offer({"text/plain": "plain"}, {"text/plain": "hunter2", HINT: "secret"})
    await refusal(read(open_gate), "denied")


@pytest.mark.parametrize("desktop", ["x11"], indirect=True)
async def test_a_secret_that_comes_and_goes_during_the_read_is_not_sent(open_gate, other):
    # The second stage is what the first read gets, and no listing of types shows a marker.
    other.offer({"text/plain": "plain"}, {"text/plain": "hunter2"}, {"text/plain": "plain"})
    assert (await read(open_gate))["text"] == "plain"


async def test_a_frozen_owner_is_an_error_and_can_be_written_over(open_gate, other):
    owner = other.copy("stuck")
    owner.send_signal(signal.SIGSTOP)
    before = set(psutil.Process().children(recursive=True))
    for call in [read(open_gate), read(open_gate)]:
        assert "does not answer" in (await refusal(call, "unavailable")).message
    assert set(psutil.Process().children(recursive=True)) <= before
    await open_gate.call("POST", "/clipboard/write", text="free")
    assert (await read(open_gate))["text"] == "free"


async def test_too_much_text_is_refused(open_gate, other):
    other.copy(b"x" * (LARGEST_TEXT_BYTES + 500_000))
    await refusal(read(open_gate), "too_large")


async def test_bytes_that_are_not_text_are_not_guessed_at(open_gate, other):
    other.copy(b"caf\xe9")
    await refusal(read(open_gate), "encoding")


async def test_reads_at_the_same_time_all_succeed(open_gate, other):
    other.copy("x" * 1_500_000)  # X11 hands this over in pieces
    results = await asyncio.gather(*(read(open_gate, max_bytes=8) for _ in range(3)))
    assert [result["text"] for result in results] == ["xxxxxxxx"] * 3
