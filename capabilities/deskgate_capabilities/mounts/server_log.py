"""Keeps what a local server prints, without the secrets it was given."""

import os
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from deskgate_capabilities.mounts.variables import Secrets

LARGEST_BYTES = 1024 * 1024
_LONGEST_LINE = 16 * 1024
_FLOOD_PAUSE_SECONDS = 0.2


class ServerLog:
    """Blocking, and for any thread. The file before the last rotation ends in `.1`."""

    def __init__(self, path: Path, secrets: Secrets) -> None:
        self.last_lines: deque[str] = deque(maxlen=20)
        self._path = path
        self._secrets = secrets
        self._lock = threading.Lock()

    def copy_from(self, descriptor: int) -> None:
        """Until the pipe closes."""
        with open(descriptor, "rb") as pipe:
            while line := pipe.readline(_LONGEST_LINE + 1):
                self.add(line)
                while line and not line.endswith(b"\n"):
                    line = pipe.readline(_LONGEST_LINE)

    def add(self, line: bytes) -> None:
        text = self._secrets(line[:_LONGEST_LINE].decode(errors="replace")).rstrip("\r\n")
        if len(line) > _LONGEST_LINE:  # the cut may have gone through a secret
            text = f"{text[: -self._secrets.longest - 1]}…"
        if text.strip():
            self.last_lines.append(text.strip())
        self.note(text)

    def note(self, text: str) -> None:
        with self._lock, suppress(OSError):  # a full disk must not stop the server
            self._path.parent.mkdir(mode=0o700, exist_ok=True)
            with open(self._path, "ab", opener=lambda at, how: os.open(at, how, 0o600)) as file:
                file.write(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {text}\n".encode())
                is_full = file.tell() >= LARGEST_BYTES
            if is_full:
                os.replace(self._path, f"{self._path}.1")
                time.sleep(_FLOOD_PAUSE_SECONDS)  # or a flood would take a core from the app
