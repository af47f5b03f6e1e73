import io

import pytest
from PIL import Image

from tests.support.gate import refusal


def write(gate, **arguments):
    return gate.call("POST", "/clipboard/write", **arguments)


@pytest.fixture
async def pictures(gate, tmp_path):
    folder = tmp_path / "pictures"
    folder.mkdir()
    await gate.configure(f"[folders.pictures]\npath = '{folder}'")
    return folder


async def test_another_program_can_paste_the_text_at_once(open_gate, other):
    for text in ("é界", "--help $(x) `y`\r\n", "x" * 2_000_000, "null", ""):
        assert await write(open_gate, text=text) == {"formats": ["text"]}
        assert other.paste() == text.encode()


async def test_a_denied_write_leaves_the_clipboard_alone(gate, other):
    other.copy("mine")
    call = write(gate, text="theirs")
    prompt = await gate.answer(allow=False)
    await refusal(call, "denied")
    assert prompt.question.summary == "replace the clipboard with 6 bytes of text"
    assert prompt.question.preview.text == "theirs"
    assert other.paste() == b"mine"


async def test_html_alone_is_offered_as_html(open_gate, other):
    assert await write(open_gate, html="<b>é</b>") == {"formats": ["html"]}
    assert "text/html" in other.types()
    assert other.paste("text/html") == "<b>é</b>".encode()


async def test_of_text_and_html_the_text_is_kept_and_the_result_says_so(gate, other):
    call = write(gate, text="bold", html="<b>bold</b>")
    prompt = await gate.answer()
    result = await call
    assert result["formats"] == ["text"]
    assert "only text was copied" in result["note"]
    assert prompt.question.preview.text == "bold"
    assert other.paste() == b"bold"


async def test_an_image_is_copied_as_png_at_full_size(gate, other, pictures):
    Image.new("RGB", (2600, 40), "blue").save(pictures / "wide.bmp")
    call = write(gate, image_path="pictures/wide.bmp")
    prompt = await gate.answer()
    assert await call == {"formats": ["image"]}
    assert {effect.action for effect in prompt.question.effects} == {
        "files.read",
        "clipboard.write",
    }
    assert prompt.question.preview.image
    pasted = Image.open(io.BytesIO(other.paste("image/png")))
    assert (pasted.format, pasted.size) == ("PNG", (2600, 40))
    assert pasted.convert("RGB").getpixel((0, 0)) == (0, 0, 255)


@pytest.mark.parametrize("desktop", ["x11"], indirect=True)
class TestRefusals:
    async def test_an_image_replaced_after_the_prompt_is_not_copied(self, gate, other, pictures):
        other.copy("mine")
        Image.new("RGB", (4, 4), "blue").save(pictures / "a.png")
        call = write(gate, image_path="pictures/a.png")
        await gate.prompt()
        Image.new("RGB", (9, 9), "red").save(pictures / "a.png")
        await gate.answer()
        await refusal(call, "conflict")
        assert other.paste() == b"mine"

    async def test_only_exposed_images_are_copied(self, gate, pictures, tmp_path):
        Image.new("RGB", (4, 4)).save(tmp_path / "private.png")
        (pictures / "link.png").symlink_to(tmp_path / "private.png")
        await refusal(write(gate, image_path=str(tmp_path / "private.png")), "not_exposed")
        await refusal(write(gate, image_path="pictures/link.png"), "not_exposed")
        await refusal(write(gate, image_path="pictures/none.png"), "not_found")
        assert not gate.person.seen

    async def test_a_file_that_is_no_image_is_not_copied(self, gate, other, pictures):
        (pictures / "words.png").write_text("words")
        call = write(gate, image_path="pictures/words.png")
        await gate.answer()
        await refusal(call, "invalid")
        assert not other.types()

    async def test_wrong_arguments_open_no_prompt(self, gate):
        await refusal(write(gate), "invalid")
        await refusal(write(gate, text="a", image_path="pictures/a.png"), "invalid")
        await refusal(write(gate, text="x" * 9_000_000), "too_large")
        assert not gate.person.seen
