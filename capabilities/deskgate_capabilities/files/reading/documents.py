"""Documents as Markdown. A process of its own converts each, so a bad one can harm only that."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from typing import cast

import psutil

from deskgate.errors import CallError, Reason
from deskgate.text import byte_size
from deskgate_capabilities.files.reading import convert
from deskgate_capabilities.files.reading.window import Opened

LARGEST_DOCUMENT_BYTES = 256 * 1024 * 1024
LARGEST_MARKDOWN_BYTES = 64 * 1024 * 1024
CONVERTER_MEMORY_BYTES = 1536 * 1024 * 1024
CONVERTER_SECONDS: float = 40

_EXTENSIONS = {
    ".pdf", ".doc", ".docx", ".docm", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ppt", ".pptx", ".pptm",
    ".pps", ".ppsx", ".odt", ".ods", ".odp", ".rtf", ".epub",
    ".dotx", ".xltx", ".potx", ".ott", ".ots", ".otp",
}  # fmt: skip
_MOST_REMEMBERED = 32

_converting = threading.BoundedSemaphore(2)
_lock = threading.Lock()
_remembered: OrderedDict[tuple[str, str], bytes] = OrderedDict()  # so that paging converts once


def is_document(name: str, start: bytes) -> bool:
    return start.startswith(b"%PDF-") or _extension(name) in _EXTENSIONS


def markdown_of(opened: Opened) -> bytes:
    key = (opened.label, opened.version)
    with _lock:
        if key in _remembered:
            _remembered.move_to_end(key)
            return _remembered[key]
    if opened.size > LARGEST_DOCUMENT_BYTES:
        raise _refusal(opened, "too_large", f"is over {byte_size(LARGEST_DOCUMENT_BYTES)}")
    with _converting:
        markdown = _converted(opened)
    with _lock:
        _remembered[key] = markdown
        while (
            len(_remembered) > _MOST_REMEMBERED
            or sum(map(len, _remembered.values())) > LARGEST_MARKDOWN_BYTES
        ):
            _remembered.popitem(last=False)
    return markdown


def _converted(opened: Opened) -> bytes:
    opened.file.seek(0)
    # -P keeps the working directory, which an agent may be able to write, off the import path.
    command = [sys.executable, "-P", "-m", convert.__name__]
    command += [_extension(opened.label) or ".pdf", str(CONVERTER_MEMORY_BYTES)]
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            command,
            stdin=opened.file.fileno(),
            stdout=output,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process:
            finished = _watch(process)
            process.kill()
        output.seek(0)
        said = output.read(LARGEST_MARKDOWN_BYTES + 1)
    if not finished or len(said) > LARGEST_MARKDOWN_BYTES:
        raise _refusal(opened, "too_large", "takes more time or memory than is safe to convert")
    if process.returncode == convert.REFUSED:
        reason, _, cause = said.decode().partition(" ")
        raise _refusal(opened, cast(Reason, reason), cause)
    if process.returncode:
        raise _refusal(opened, "failed", "is damaged or too complex: its conversion broke off")
    return said


def _watch(process: subprocess.Popen[bytes]) -> bool:
    """Whether the process ended within its time and memory."""
    deadline = time.monotonic() + CONVERTER_SECONDS
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.05)
            return True
        with suppress(psutil.Error):
            if psutil.Process(process.pid).memory_info().rss > CONVERTER_MEMORY_BYTES:
                break
    return False


def _refusal(opened: Opened, reason: Reason, cause: str) -> CallError:
    advice = "Pass `raw` for its bytes, or `encoding` if it is plain text."
    return CallError(reason, f"{opened.label} {cause}. {advice}")


def _extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()
