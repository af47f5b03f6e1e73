"""Reads config.toml."""

import re
import tomllib
from pathlib import Path

import webencodings

from deskgate.config import meaning, shape
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError, line_of, syntax_error

LARGEST_BYTES = 1024 * 1024
_START_AFRESH = "Restore it, or write `version = 1` in it to start from the defaults."
_TOO_DEEP = "a value is too long or nests too deeply. Remove it."
# The parser needs time and memory by the square of the number of parts in a dotted key.
_ENDLESS_KEY = re.compile(
    r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""", re.ASCII
)


def load(path: Path) -> Config:
    return parse(decode(read(path))[0])


def read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_BYTES + 1)
    except FileNotFoundError:
        raise ConfigError(f"the file is missing. {_START_AFRESH}") from None
    except OSError as error:
        raise ConfigError(f"the file cannot be read: {error.strerror}.") from None
    if len(content) > LARGEST_BYTES:
        raise ConfigError("the file is over 1 MB. Check that it is the right one.")
    return content


def decode(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    try:
        text, encoding = webencodings.decode(content, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError("this is not UTF-8 text. Save the file as UTF-8.", line=line) from None
    return text, encoding.name


def parse(text: str) -> Config:
    # Editors empty a file on the way to saving it, and the defaults would drop every deny.
    if not text.strip():
        raise ConfigError(f"the file is empty. {_START_AFRESH}")
    if found := _ENDLESS_KEY.search(text):
        raise ConfigError(_TOO_DEEP, line=text.count("\n", 0, found.start()) + 1)
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise syntax_error(text, error) from None
    except (RecursionError, ValueError):
        raise ConfigError(_TOO_DEEP) from None
    try:
        # First, since a newer format explains any unknown key.
        if isinstance(version := table.get("version"), int) and version != 1:
            raise ConfigError(
                "this Deskgate reads only version = 1. If a newer one wrote the file, upgrade.",
                ("version",),
            )
        shape.check_bounds(table)
        return meaning.resolve(shape.section(Config, table))
    except ConfigError as error:
        error.line = line_of(text, error.key)
        raise
