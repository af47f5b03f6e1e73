import base64
import io
import os
import random
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image

from deskgate.errors import CallError
from deskgate_capabilities.files.encoding import encoding_of
from deskgate_capabilities.files.reading import documents, window
from deskgate_capabilities.images import fit_image
from tests.support.gate import refusal
from tests.support.systems import WINDOWS, posix_only

CODECS = [
    ("utf-8", b"", None), ("utf-8", b"\xef\xbb\xbf", "cp1252"), ("utf-16-le", b"\xff\xfe", None),
    ("utf-16-be", b"\xfe\xff", None), ("gb18030", b"", "gb18030"),
]  # fmt: skip


@settings(max_examples=500)
@example("\U0001f600\u0a00", ("utf-16-le", b"\xff\xfe", None), 1, 0, 4, False)
@given(
    st.text("ab\n\r\u00e9\u0a0a\u0a00\u0100\u754c\U0001f600", max_size=30),
    st.sampled_from(CODECS),
    st.integers(1, 6),
    st.integers(0, 4),
    st.integers(4, 24),
    st.booleans(),
)
def test_pages_join_to_exactly_the_window(text, codec, line, count, room, tail):
    name, mark, label = codec
    content = mark + text.encode(name)
    opened = window.Opened(io.BytesIO(content), "a", len(content), "v1")
    encoding = encoding_of(content, label)
    lines = io.StringIO(text, newline="\n").readlines()
    if tail:
        pages, expected = [window.read_tail(opened, encoding, line, room)], lines[-line:]
    else:
        pages = [window.read_lines(opened, encoding, line, count, room)]
        expected = lines[line - 1 :][: count or None]
    while "next" in pages[-1]:
        pages.append(window.read_text(opened, encoding, opened.resume(pages[-1]["next"]), room))
    assert "".join(page["text"] for page in pages) == "".join(expected)
    assert all(len(page["text"].encode()) <= room for page in pages)
    assert pages[0].get("total_lines", len(lines)) == len(lines)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
async def test_lines_deep_in_a_large_file(files, codec):
    lines = [f"line {number} \u0a0a\n" for number in range(1, 100_001)]
    files.put("log", "".join(lines).encode(codec))
    result = await files.get("read", "r/log", line=77_777, lines=2)
    assert (result["text"], result["line"]) == (lines[77_776] + lines[77_777], 77_777)
    assert result["more_lines"]
    tail = await files.get("read", "r/log", tail=60_000, max_bytes=2_000_000)
    assert tail["text"] == "".join(lines[-60_000:])
    assert (await files.get("read", "r/log", line=200_000))["total_lines"] == 100_000


async def test_one_huge_line_is_cut_and_continuable(files):
    text = "\u754cx" * 1_250_000
    files.put("a", text)
    assert len((await files.get("read", "r/a"))["text"].encode()) <= 32 * 1024
    pages = await files.pages("read", "r/a", max_bytes=999_999)
    assert "".join(page["text"] for page in pages) == text


async def test_a_cursor_notices_a_changed_file(files):
    path = files.put("a", "one\ntwo\n")
    cursor = (await files.get("read", "r/a", max_bytes=4))["next"]
    await refusal(files.get("read", "r/a", cursor="nonsense"), "invalid")
    path.write_text("other\ntext\n")
    await refusal(files.get("read", "r/a", cursor=cursor), "conflict")


async def test_encodings_are_never_guessed(files):
    files.put("a", b"fine\ncaf\xe9 \xa9\n")
    error = await refusal(files.get("read", "r/a"), "encoding")
    assert "`encoding`" in error.message
    assert "caf" not in error.message
    assert error.excerpt == r"Line 2: 'caf\xe9 \xa9'"
    assert (await files.get("read", "r/a", encoding="cp1252"))["text"] == "fine\ncaf\u00e9 \u00a9\n"
    await refusal(files.get("read", "r/a", encoding="klingon"), "invalid")
    files.put("b", "no mark".encode("utf-16-le"))
    await refusal(files.get("read", "r/b"), "encoding")
    assert (await files.get("read", "r/b", encoding="utf-16le"))["text"] == "no mark"
    files.put("wide", "a mark like that of UTF-16".encode("utf-32"))
    await refusal(files.get("read", "r/wide"), "encoding")
    files.put("c", "\u754c".encode()[:2])
    await refusal(files.get("read", "r/c"), "encoding")


async def test_raw_pages_join_to_the_bytes(files):
    content = random.Random(1).randbytes(100_000)
    files.put("a", content)
    pages = await files.pages("read", "r/a", raw=True)
    assert base64.b64decode("".join(page["base64"] for page in pages)) == content


@posix_only("it has no FIFOs")
async def test_what_is_not_a_file_is_an_error_at_once(files):
    os.mkfifo(files.root / "a.txt")
    files.put("b.txt", "needle")
    await refusal(files.get("read", "r/a.txt"), "invalid")
    await refusal(files.post("write", "r/a.txt", text="x", mode="append"), "invalid")
    await refusal(files.post("copy", "r/a.txt", to="r/c"), "invalid")
    await refusal(files.get("read", "r"), "invalid")
    await refusal(files.get("read", "r/missing"), "not_found")
    await refusal(files.get("read", "r/b.txt", tail=1, line=1), "invalid")
    found = await files.get("search", "r", pattern="needle")
    assert len(found["matches"]) == 1
    assert found["skipped"]["special"]["examples"] == ["a.txt"]


async def test_a_look_alike_name_is_read_and_the_real_one_stated(files):
    files.put("1\u202fPM.png", picture("PNG"))
    result = await files.get("read", "r/1 PM.png")
    assert (result["real_path"], result["image"]["mime_type"]) == ("r/1\u202fPM.png", "image/png")
    error = await refusal(files.post("delete", "r/1 PM.png"), "not_found")
    assert error.details["candidates"] == ["r/1\u202fPM.png"]
    files.put("1\u00a0PM.png")
    await refusal(files.get("read", "r/1 PM.png"), "ambiguous")
    files.put("1 PM.png", "exact")
    assert (await files.get("read", "r/1 PM.png"))["text"] == "exact"


async def test_read_many_gives_each_file_its_result_or_error(files):
    files.put("a", "A" * 10)
    files.put("b", "B" * 25)
    files.put("ruled", "secret")
    await files.expose(more="[[rules]]\ndecision = 'deny'\naction = 'files.read'\npath = 'r/ruled'")
    paths = ["r/a", "r/missing", "r/b", "r/.env", "r/ruled", "r/a"]
    pages = await files.pages("read-many", paths=paths, max_bytes=16)
    results = [each for page in pages for each in page["files"]]
    assert "".join(each.get("text", "") for each in results) == "A" * 10 + "B" * 25 + "A" * 10
    reasons = [each["error"]["details"]["reason"] for each in results if "error" in each]
    assert reasons == ["not_found", "not_exposed", "denied"]
    assert (await files.get("read-many", paths='["r/a"]'))["files"][0]["text"] == "A" * 10


async def test_info(files):
    files.put("a", "abc").chmod(0o640)
    info = await files.get("info", "r/a")
    assert (info["type"], info["size"], info["mode"]) == ("file", 3, "0666" if WINDOWS else "0640")
    assert info["version"] == (await files.get("read", "r/a"))["version"]


def picture(kind, size=(8, 8), noisy=False, **options):
    image = Image.new("RGB", size, "red")
    if noisy:
        image.frombytes(random.Random(1).randbytes(size[0] * size[1] * 3))
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def shown(field):
    return Image.open(io.BytesIO(base64.b64decode(field["base64"])))


def test_a_small_image_keeps_its_bytes_and_a_large_one_is_scaled():
    assert base64.b64decode(fit_image(picture("PNG"))["base64"]) == picture("PNG")
    field = fit_image(picture("BMP", (1800, 1200), noisy=True))
    assert len(field["base64"]) <= 1_000_000
    assert shown(field).width / shown(field).height == pytest.approx(1.5, abs=0.01)
    assert field["mime_type"] == shown(field).get_format_mimetype()


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert shown(fit_image(picture("JPEG", (40, 20), exif=exif))).size == (20, 40)


def test_damaged_and_bomb_images_are_refused():
    with pytest.raises(CallError, match="damaged"):
        fit_image(picture("PNG", (99, 99), noisy=True)[:500])
    bomb = io.BytesIO()
    Image.new("1", (9000, 9000)).save(bomb, "PNG")
    with pytest.raises(CallError, match="pixels"):
        fit_image(bomb.getvalue())


def pdf(*pages):
    """Each page is a line of text, or None for a picture."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
    image = "<< /Subtype /Image /Width 900 /Height 900 /ColorSpace /DeviceGray /BitsPerComponent 1"
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        font,
        f"{image} /Length 101700 >>\nstream\n{'U' * 101700}\nendstream",
    ]
    for text in pages:
        uses = "/Font << /F 3 0 R >>" if text else "/XObject << /I 4 0 R >>"
        drawing = f"BT /F 12 Tf 72 700 Td ({text}) Tj ET" if text else "612 0 0 792 0 0 cm /I Do"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << {uses} >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    )
    return body + table + trailer


def archive(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return buffer.getvalue()


OFFICE = "http://schemas.openxmlformats.org"
RELATION = f"{OFFICE}/officeDocument/2006/relationships"


def relations(kind, target):
    return (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{RELATION}/{kind}" Target="{target}"/></Relationships>'
    )


def docx(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{each}</w:t></w:r></w:p>" for each in paragraphs)
    space = f'xmlns:w="{OFFICE}/wordprocessingml/2006/main"'
    return archive(
        {
            "_rels/.rels": relations("officeDocument", "word/document.xml"),
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
        }
    )


def xlsx(text):
    space = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATION}"'
    cell = f'<row r="1"><c r="A1" t="inlineStr"><is><t>{text}</t></is></c></row>'
    sheets = '<sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets>'
    return archive(
        {
            "_rels/.rels": relations("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f"<workbook {space}>{sheets}</workbook>",
            "xl/_rels/workbook.xml.rels": relations("worksheet", "sheet.xml"),
            "xl/sheet.xml": f"<worksheet {space}><sheetData>{cell}</sheetData></worksheet>",
        }
    )


def pptx(text):
    space = (
        f'xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:a="{OFFICE}/drawingml/2006/main" '
        f'xmlns:r="{RELATION}"'
    )
    shape = f"<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    shapes = f"<p:cSld><p:spTree>{shape}</p:spTree></p:cSld>"
    slides = '<p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
    return archive(
        {
            "_rels/.rels": relations("officeDocument", "ppt/presentation.xml"),
            "ppt/presentation.xml": f"<p:presentation {space}>{slides}</p:presentation>",
            "ppt/_rels/presentation.xml.rels": relations("slide", "slide.xml"),
            "ppt/slide.xml": f"<p:sld {space}>{shapes}</p:sld>",
        }
    )


def odt(text):
    base = "urn:oasis:names:tc:opendocument:xmlns"
    space = f'xmlns:o="{base}:office:1.0" xmlns:t="{base}:text:1.0"'
    body = f"<o:body><o:text><t:p>{text}</t:p></o:text></o:body>"
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<o:document-content {space}>{body}</o:document-content>",
        }
    )


@pytest.mark.parametrize("make", [pdf, docx, xlsx, pptx, odt])
async def test_documents_come_as_markdown(files, make):
    files.put(f"a.{make.__name__}", make("The quarterly figures are in"))
    assert (
        "The quarterly figures are in" in (await files.get("read", f"r/a.{make.__name__}"))["text"]
    )


async def test_a_document_is_paged_like_any_text(files):
    files.put("a.docx", docx(*(f"Paragraph {number}" for number in range(500))))
    pages = await files.pages("read", "r/a.docx", max_bytes=1000)
    assert "".join(page["text"] for page in pages).split()[1::2] == [*map(str, range(500))]
    assert (await files.get("read", "r/a.docx", tail=1))["text"].strip() == "Paragraph 499"


async def test_a_pdf_keeps_its_words_in_their_order(files):
    rows = ["Name Amount Total", "Bolt 1200.5 2401", "Nut -0.1 0.2", "one well-", "known sum"]
    cells = [
        f") Tj 1 0 0 1 {72 + 90 * column} {700 - 14 * row} Tm ({cell}"
        for row, line in enumerate(rows)
        for column, cell in enumerate(line.split())
    ]
    files.put("a.pdf", pdf("".join(cells)))
    assert (await files.get("read", "r/a.pdf"))["text"].splitlines() == ["## Page 1", "", *rows]


async def test_a_template_is_read_like_a_document(files):
    files.put("a.dotx", docx("Dear name"))
    assert (await files.get("read", "r/a.dotx"))["text"] == "Dear name\n"


async def test_a_scan_says_so(files):
    files.put("a.pdf", pdf(None))
    assert "scan" in (await refusal(files.get("read", "r/a.pdf"), "unavailable")).message


async def test_a_scanned_page_does_not_hide_the_others(files):
    files.put("a.pdf", pdf("The first page has text on it", None, "And so does the third page"))
    text = (await files.get("read", "r/a.pdf"))["text"]
    assert "The first page has text" in text
    assert "the third page" in text
    assert "Page 2" in text


async def test_bad_documents_get_errors(files, monkeypatch):
    files.put("cut.docx", docx("text")[:200])
    files.put("cut.pdf", pdf("text")[:100])
    files.put("bomb.docx", docx(" " * 150_000_000))
    await refusal(files.get("read", "r/cut.docx"), "invalid")
    await refusal(files.get("read", "r/cut.pdf"), "invalid")
    await refusal(files.get("read", "r/bomb.docx"), "too_large")
    monkeypatch.setattr(documents, "CONVERTER_SECONDS", 0)
    files.put("slow.docx", docx("text"))
    await refusal(files.get("read", "r/slow.docx"), "too_large")
