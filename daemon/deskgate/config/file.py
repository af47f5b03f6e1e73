"""Rewrites config.toml under a lock, keeping its comments, line endings and encoding."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from deskgate import storage
from deskgate.config import load
from deskgate.config.document import Document
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError
from deskgate.errors import DeskgateError
from deskgate.locations import Locations

STARTER = """\
# Deskgate applies this file as soon as you save it.
# A decision is "allow", "ask" or "deny". For example:
#
#   [folders.projects]
#   path = "~/Projects"
#   read = "allow"
#   write = "ask"
#
#   [clipboard]
#   read = "deny"

version = 1
"""


class EditError(DeskgateError):
    """The edit was not made, and the file is as it was."""


class ConfigFile:
    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._path = locations.config_file

    def create_if_absent(self) -> None:
        """Only while no app is running: one that is would trade its denies for the defaults."""
        with self._lock():
            # A dangling link is not absent: the dotfiles it points to may come later.
            if not os.path.lexists(self._path):
                storage.save(self._path, STARTER.encode())

    @contextmanager
    def editing(self) -> Iterator[tuple[Document, Config]]:
        """The document is saved at the end, if it has changed and still loads."""
        with self._lock():
            content = load.read(self._path)
            text, encoding = load.decode(content)
            original = text.replace("\r\n", "\n")
            config = load.parse(original)
            document = Document(original)
            yield document, config
            edited = document.text
            if edited == original:
                return
            edited = edited if edited.strip() else STARTER
            try:
                load.parse(edited)
                mark = "\ufeff" if content.startswith("\ufeff".encode(encoding)) else ""
                newline = "\r\n" if "\r\n" in text else "\n"
                storage.save(self._path, (mark + edited.replace("\n", newline)).encode(encoding))
            except ConfigError as error:
                raise EditError(f"Nothing was changed: {error.message}") from None
            except (OSError, UnicodeError) as error:
                raise EditError(f"{self._path} cannot be saved: {error}") from None

    def _lock(self) -> FileLock:
        self._locations.create()
        return FileLock(self._locations.run / "config.lock", mode=0o600)
