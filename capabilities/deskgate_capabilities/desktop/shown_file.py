"""Ties a call to the very file that it was planned for."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager

from deskgate.errors import CallError
from deskgate.text import byte_size
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.opening import open_file, version_of


class ShownFile:
    """Blocking, and fails with CallError."""

    def __init__(self, place: Place) -> None:
        self._place = place
        with open_file(place) as file:
            status = os.fstat(file.fileno())
        self.version = version_of(status)
        self.size = byte_size(status.st_size)

    @contextmanager
    def open(self) -> Iterator[io.FileIO]:
        with open_file(self._place) as file:
            if version_of(os.fstat(file.fileno())) != self.version:
                message = f"{self._place.label} changed during the call. Make the call again."
                raise CallError("conflict", message)
            yield file
