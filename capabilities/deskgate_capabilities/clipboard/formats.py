"""The four formats of the clipboard, and the systems' many names for them."""

import ntpath
import re
import sys
from collections.abc import Sequence
from typing import Literal
from urllib.parse import unquote

import webencodings

from deskgate.errors import CallError
from deskgate_capabilities.toolkit import HTML, PNG, TEXT, URI_LIST

Format = Literal["text", "html", "image", "files"]

# Best first, both the formats and the names of each.
_TYPE_NAMES: dict[Format, tuple[str, ...]] = {
    "text": ("UTF8_STRING", TEXT, "text/plain;charset=UTF-8", "text/plain", "STRING"),
    "image": (PNG, "image/jpeg", "image/webp", "image/gif", "image/bmp", "image/tiff"),
    "files": (URI_LIST, "x-special/gnome-copied-files"),
    "html": (HTML, "text/html;charset=utf-8"),
}

# Found inside a type's name, since Qt wraps the names that it does not know.
_SECRET_MARKERS = (
    "x-kde-passwordManagerHint",  # Linux, on any desktop
    "org.nspasteboard.ConcealedType",  # macOS
    "application/x-nspasteboard-concealed-type",
    "com.agilebits.onepassword",
    "ExcludeClipboardContentFromMonitorProcessing",  # Windows
    "CanIncludeInClipboardHistory",
    "Clipboard Viewer Ignore",
)

_FILE_ADDRESS = re.compile(r"^file:(?://([^/\n]*))?(/.*)$", re.IGNORECASE | re.MULTILINE)


def is_secret(types: Sequence[str]) -> bool:
    return any(marker.lower() in name.lower() for name in types for marker in _SECRET_MARKERS)


def formats_among(types: Sequence[str]) -> dict[Format, str]:
    """The formats on offer, best first, each with the type to read it as."""
    return {
        format: offered[0]
        for format, names in _TYPE_NAMES.items()
        if (offered := [name for name in names if name in types])
    }


def text_of(content: bytes, type_name: str) -> str:
    # X11 defines STRING as Latin-1. Some browsers copy HTML as UTF-16, with a byte order mark.
    encoding = "latin1" if type_name == "STRING" else "utf-8"
    try:
        return webencodings.decode(content, encoding, errors="strict")[0]
    except UnicodeDecodeError:
        raise CallError(
            "encoding", "What the clipboard offers as text is not valid text. Try another format."
        ) from None


def paths_in(uri_list: str) -> list[str]:
    """The local files among the addresses, one on each line."""
    paths = []
    for host, path in _FILE_ADDRESS.findall(re.sub(r"[\r\0]", "\n", uri_list)):
        share = "" if host.lower() in ("", "localhost") else f"//{host}"
        # A name that is not UTF-8 cannot travel in JSON, so it gets replacement characters.
        paths.append(share + unquote(path))
    if sys.platform == "win32":
        paths = [ntpath.normpath(re.sub(r"^/(?=[A-Za-z]:)", "", path)) for path in paths]
    return paths
