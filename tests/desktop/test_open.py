import io
import os
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskgate.errors import CallError
from deskgate_capabilities.desktop import documents
from deskgate_capabilities.desktop.open import PER_MINUTE
from tests.support.gate import refusal
from tests.support.sessions import stored_history

PDF = b"%PDF-1.7\n"


def archive(*parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for part in parts:
            zipped.writestr(part, "")
    return content.getvalue()


class Opener:
    """An xdg-open that only notes its arguments."""

    def __init__(self, folder):
        self._program, self._log = folder / "xdg-open", folder / "opened"
        self._log.touch()
        self.then("exit 0")

    def then(self, command):
        self._program.write_text(f"#!/bin/sh\nprintf '%s\\0' \"$@\" >> '{self._log}'\n{command}\n")
        self._program.chmod(0o755)

    @property
    def opened(self):
        return self._log.read_text().split("\0")[:-1]


@pytest.fixture
def opener(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("WAYLAND_DISPLAY", str(folder / "unused"))
    return Opener(folder)


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "docs").mkdir()
    return tmp_path / "docs"


@pytest.fixture
async def gate(serve, opener, docs):
    async with serve(f"[folders.docs]\npath = '{docs}'") as gate:
        yield gate


def open_(gate, **arguments):
    return gate.call("POST", "/desktop/open", **arguments)


async def test_the_address_shown_is_opened_and_only_its_site_is_kept(serve, opener):
    async with serve() as gate:
        call = open_(gate, url="https://example.test/a b?token=hunter2")
        prompt = await gate.answer()
        await call
    assert opener.opened == ["https://example.test/a%20b?token=hunter2"]
    assert prompt.question.preview.text == opener.opened[0]
    assert b"open a page on example.test" in stored_history(gate)
    assert b"hunter2" not in stored_history(gate)


async def test_a_document_is_opened_by_its_real_path(gate, opener, docs):
    (docs / "-a $(b).PDF").write_bytes(PDF)
    (docs / "latest").symlink_to("-a $(b).PDF")
    call = open_(gate, path="docs/latest")
    await gate.answer()
    assert await call == {"opened": "docs/-a $(b).PDF"}
    assert opener.opened == [str(docs / "-a $(b).PDF")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.md", b"# Notes\n\n    #!/bin/sh\n"),
        ("empty.txt", b""),
        ("colours.log", b"\x1b[31mfailed\x1b[0m\n"),
        ("a.docx", archive("[Content_Types].xml", "word/document.xml")),
        ("a.odt", archive("mimetype", "META-INF/manifest.xml")),
        ("a.mp4", b"\0\0\0\x20ftypisom"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_everyday_documents_pass(gate, opener, docs, name, content):
    (docs / name).write_bytes(content)
    call = open_(gate, path=f"docs/{name}")
    await gate.answer()
    await call
    assert opener.opened == [str(docs / name)]


async def test_nothing_that_runs_is_opened_or_even_asked_about(gate, opener, docs):
    names = "a.sh a.exe a.desktop a.lnk a.jar a.html a.svg a.docm a.pdf.bat a.txt. a"
    files = dict.fromkeys(names.split(), b"words") | {
        "script.txt": b"#!/bin/sh\n",
        "program.txt": b"\x7fELF\x02\x01",
        "launcher.txt": b"# note\n[Desktop Entry]\nExec=true\n",
        "page.md": b"words\n<SCRIPT>1</SCRIPT>",
        "program.pdf": b"MZ" + PDF,
        "macro.docx": archive("[Content_Types].xml", "word/vbaProject.bin"),
        "macro.odt": archive("mimetype", "Basic/Standard/a.xml"),
        "java.docx": archive("[Content_Types].xml", "META-INF/MANIFEST.MF"),
        "archive.docx": archive("a"),
        "cut.docx": b"PK\3\4",
        "marked.pdf": PDF,
    }
    for name, content in files.items():
        (docs / name).write_bytes(content)
    (docs / "marked.pdf").chmod(0o755)
    (docs / "link.txt").symlink_to("a.sh")
    (docs / "bundle.pdf").mkdir()
    os.mkfifo(docs / "pipe.txt")
    for name in [*files, "link.txt"]:
        await refusal(open_(gate, path=f"docs/{name}"), "denied")
    for name in ("bundle.pdf", "pipe.txt"):
        await refusal(open_(gate, path=f"docs/{name}"), "invalid")
    assert not opener.opened
    assert not gate.person.seen


@given(
    extension=st.sampled_from(["txt", "md", "pdf", "png", "bmp", "mp3", "mp4", "docx"]) | st.text(),
    start=st.sampled_from([b"#!", b"MZ", b"\x7fELF\x02", b"\xcf\xfa\xed\xfe\x07", b"<html"]),
    rest=st.binary(),
)
def test_no_name_gets_a_program_through(tmp_path_factory, extension, start, rest):
    path = tmp_path_factory.getbasetemp() / "program"
    path.write_bytes(start + b"\n" + rest)
    with path.open("rb") as file, pytest.raises(CallError):
        documents.check(f"a.{extension}", file)


async def test_a_document_swapped_after_the_prompt_is_not_opened(gate, opener, docs):
    (docs / "a.txt").write_text("words")
    call = open_(gate, path="docs/a.txt")
    await gate.prompt()
    (docs / "a.txt").write_text("#!/bin/sh\n")
    await gate.answer()
    await refusal(call, "conflict")
    assert not opener.opened


async def test_the_folder_s_settings_hold(gate, opener, docs, tmp_path):
    (tmp_path / "outside.pdf").write_bytes(PDF)
    (docs / "link.pdf").symlink_to(tmp_path / "outside.pdf")
    await refusal(open_(gate, path=str(tmp_path / "outside.pdf")), "not_exposed")
    await refusal(open_(gate, path="docs/link.pdf"), "not_exposed")
    await gate.configure(
        f"[desktop]\nopen = 'allow'\n[folders.docs]\npath = '{docs}'\nread = 'ask'"
    )
    call = open_(gate, path="docs/missing.pdf")
    await gate.answer(allow=False)
    await refusal(call, "denied")  # and not that it is missing
    assert not opener.opened


async def test_a_failing_opener_is_an_error_and_a_lingering_one_is_not(gate, opener, docs):
    await gate.configure("[desktop]\nopen = 'allow'")
    opener.then("exit 3")
    assert "code 3" in (await refusal(open_(gate, url="https://a.test"), "failed")).message
    os.mkfifo(docs / "closed")
    opener.then(f"read line < '{docs}/closed'")
    assert await open_(gate, url="https://a.test") == {"opened": "https://a.test/"}
    (docs / "closed").write_text("\n")


async def test_a_flood_of_pages_is_cut_off(gate, opener):
    await gate.configure("[desktop]\nopen = 'allow'")
    for _ in range(PER_MINUTE):
        await open_(gate, url="https://a.test")
    await refusal(open_(gate, url="https://a.test"), "busy")
    assert len(opener.opened) == PER_MINUTE


async def test_exactly_one_thing_is_opened(gate):
    await refusal(open_(gate), "invalid")
    await refusal(open_(gate, url="https://a.test", path="docs/a.pdf"), "invalid")
