"""Puts the errors of the system and of parsers in Deskgate's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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


@contextmanager
def parsing(file: Path, is_toml: bool) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise DeskgateError(f"{file} is not UTF-8. Save it as UTF-8 and try again.") from None
    except (ValueError, RecursionError) as error:
        raise DeskgateError(
            f"{file} is not valid {'TOML' if is_toml else 'JSON'}: {error}. "
            "Correct it and try again."
        ) from None
