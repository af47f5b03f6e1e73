"""Decides which files may be opened: only kinds that the desktop shows and never runs."""

import os
import re
import zipfile
from typing import BinaryIO

from deskgate.errors import CallError

_HEAD_BYTES = 8192
_TEXT = "txt text md markdown rst log csv tsv json toml yaml yml diff patch"
_OFFICE = "docx xlsx pptx odt ods odp odg"

# Some openers go by the name and others by the content, so both must say the same.
_SIGNATURES = {
    "pdf": rb"%PDF-",
    "png": rb"\x89PNG\r\n\x1a\n",
    "jpg jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "bmp": rb"BM....\0\0\0\0",
    "tif tiff": rb"II\*\0|MM\0\*",
    "webp": rb"RIFF....WEBP",
    "wav": rb"RIFF....WAVE",
    "avi": rb"RIFF....AVI ",
    "mp4 m4a m4v mov heic avif": rb"\0\0..ftyp",
    "mp3": rb"ID3[\x02-\x04]|\xff[\xe2-\xfb]",
    "flac": rb"fLaC\0",
    "ogg oga ogv opus": rb"OggS\0",
    "mkv webm": rb"\x1a\x45\xdf\xa3",
    _OFFICE: rb"PK\x03\x04",
}
_SIGNATURE_OF = {
    extension: re.compile(signature, re.DOTALL)
    for extensions, signature in _SIGNATURES.items()
    for extension in extensions.split()
}

# What makes an opener that goes by content take a text for a program, launcher or web page.
_NOT_PLAIN_TEXT = re.compile(
    rb"""
    [\x00-\x08\x0e-\x1a]
    | \A (?:\xef\xbb\xbf)? \s* (?: \#! | (?-i:MZ) | %! | \{\\rtf | <[?!]
          | @\s*(?:echo|rem|set)\b | REGEDIT | Windows\ Registry\ Editor )
    | ^ [\ \t]* \[ (?: (?:KDE\ )?Desktop\ (?:Entry|Action) | InternetShortcut | Flatpak )
    | \A \#\ (?: Config\ File | KDE\ Config\ File | xdg-open )
    | < (?: !doctype | html | head | body | title | script | style | table | svg | jnlp
          | iframe | a\s+href ) \b
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_MACRO_PART = re.compile(r"vbaproject|macrosheets/|activex/|(^|/)(basic|scripts)/", re.IGNORECASE)


def check(name: str, file: BinaryIO) -> None:
    """Refuses the regular file unless its name, mode and content are all a document's."""
    extension, head = _extension_of(name), file.read(_HEAD_BYTES)
    if extension not in _SIGNATURE_OF and extension not in _TEXT.split():
        raise _refusal(
            "Only text, PDF, pictures, audio, video and office documents are opened, "
            "and its name is not that of one."
        )
    if os.fstat(file.fileno()).st_mode & 0o111:
        raise _refusal("It is marked as executable.")
    if extension in _TEXT.split():
        if _NOT_PLAIN_TEXT.search(head):
            raise _refusal("The desktop could take its content for a program or a web page.")
    elif not _SIGNATURE_OF[extension].match(head):
        raise _refusal(f"Its content is not that of a .{extension} file.")
    elif extension in _OFFICE.split():
        _check_office_parts(file)


def _check_office_parts(file: BinaryIO) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            parts = archive.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _refusal("It is damaged.") from None
    # A Java program is a zip archive too.
    if "META-INF/MANIFEST.MF" in map(str.upper, parts) or any(map(_MACRO_PART.search, parts)):
        raise _refusal("It holds macros or other code.")
    if "[Content_Types].xml" not in parts and "mimetype" not in parts:
        raise _refusal("It is an archive, not an office document.")


def _extension_of(name: str) -> str:
    extension = os.path.splitext(name)[1][1:]
    return extension.lower() if extension.isascii() else ""


def _refusal(cause: str) -> CallError:
    return CallError(
        "denied", f"Deskgate does not open this file. {cause} Tell the person its path."
    )
