"""Puts the system's errors in Deskgate's words."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskgate.errors import DeskgateError


@contextmanager
def explained(subject: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise DeskgateError(
            f"Cannot use {subject}: {error.strerror}{where}. Correct that and try again."
        ) from error
