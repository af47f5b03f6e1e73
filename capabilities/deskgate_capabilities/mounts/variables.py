"""Fills in a mount's ${VARIABLES}, and knows which of their values must not be repeated."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from deskgate.config.model import Mount
from deskgate.errors import DeskgateError
from deskgate.mdp import is_loopback
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.processes.environment import current_login

_KEYRING = re.compile(r"\$\{keyring:([^{}]*)\}")
_VARIABLE = re.compile(
    rf"{_KEYRING.pattern}|\$\{{([A-Za-z_][A-Za-z0-9_]*)(?::-((?:[^{{}}]|\{{[^{{}}]*\}})*))?\}}"
)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_PUBLIC = re.compile(r"PATH|HOME|USER|USERNAME|USERPROFILE|(LOCAL)?APPDATA|TMPDIR|XDG_[A-Z_]+")
_SHORTEST_SECRET = 6  # of a variable: hiding every "1" or "true" would garble a log


class MountSettingError(DeskgateError):
    """Trying again cannot help until the person changes something."""


class Secrets:
    """What went into one mount's settings. Calling it puts the placeholders back into a text."""

    def __init__(self) -> None:
        self._placeholders: dict[str, str] = {}

    def add(self, value: str, placeholder: str) -> None:
        lines = [line for line in value.splitlines() if len(line) >= _SHORTEST_SECRET]
        escaped = quote(value), quote(value, safe=""), json.dumps(value)[1:-1]
        known = self._placeholders | dict.fromkeys((value, *escaped, *lines), placeholder)
        self._placeholders = dict(sorted(known.items(), key=lambda each: -len(each[0])))

    @property
    def longest(self) -> int:
        return max(map(len, self._placeholders), default=0)

    def __call__(self, text: str) -> str:
        if not self._placeholders:
            return text
        pattern = "|".join(map(re.escape, self._placeholders))
        return re.sub(pattern, lambda found: self._placeholders[found[0]], text)

    def within(self, value: Any) -> Any:
        """The same for every text in a JSON value."""
        if isinstance(value, dict):
            return {key: self.within(each) for key, each in value.items()}
        if isinstance(value, list):
            return [self.within(each) for each in value]
        return self(value) if isinstance(value, str) else value


def keyring_names(mount: Mount) -> set[str]:
    return {name for text in _private_texts(mount) for name in _KEYRING.findall(text)}


async def resolved(
    name: str, mount: Mount, tokens: Tokens, secrets: Secrets | None = None
) -> Mount:
    """The mount with its variables filled in. Never keep or show the result."""
    secrets = secrets or Secrets()
    entries = {each: await tokens.get(each) for each in sorted(keyring_names(mount))}
    texts = (mount.command or "", *mount.args, mount.cwd or "", *_private_texts(mount))
    variables: Mapping[str, str] = {}
    if any(found[2] for text in texts for found in _VARIABLE.finditer(text)):
        variables = await in_worker(current_login().variables)

    def fill(text: str, keyring: Mapping[str, str] = entries) -> str:
        def value_of(found: re.Match[str]) -> str:
            entry, variable, default = found.groups()
            if variable is None:
                if entry not in keyring:
                    raise MountSettingError(
                        f"{found[0]} would be on a command line, which others can read. "
                        f"Move it to the env of {name}."
                    )
                secrets.add(keyring[entry], found[0])
                return keyring[entry]
            value = variables.get(variable.upper() if os.name == "nt" else variable)
            if not value and default is not None:
                return fill(default, keyring)
            if value is None:
                raise MountSettingError(
                    f"The variable {variable} is not set. Set it in your login shell's profile "
                    f"and restart Deskgate, or write ${{{variable}:-default}}."
                )
            if len(value) >= _SHORTEST_SECRET and not _PUBLIC.fullmatch(variable):
                secrets.add(value, f"${{{variable}}}")
            return value

        return _VARIABLE.sub(value_of, text)

    filled = replace(
        mount,
        command=mount.command and fill(mount.command, {}),
        args=tuple(fill(each, {}) for each in mount.args),
        cwd=mount.cwd and fill(mount.cwd, {}),
        env={key: fill(value) for key, value in mount.env.items()},
        url=mount.url and fill(mount.url),
        headers={key: fill(value).strip() for key, value in mount.headers.items()},
    )
    if filled.url is not None:
        _check_url(filled.url)
        _check_headers(filled.headers)
    return filled


def _private_texts(mount: Mount) -> Iterator[str]:
    yield from (*mount.env.values(), mount.url or "", *mount.headers.values())


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # Where URL parsers disagree, the host that was checked may not be the one that is dialled.
    if not usable or re.search(r"[\s\\]", url) or not url.isprintable():
        raise MountSettingError("Its url is not usable. Write it like https://example.com/mcp.")
    if parts.scheme == "http" and not is_loopback(url):
        raise MountSettingError("http beyond this machine is not encrypted. Use an https url.")


def _check_headers(headers: Mapping[str, str]) -> None:
    for key, value in headers.items():
        if not (_HEADER_NAME.fullmatch(key) and value.isascii() and value.isprintable()):
            raise MountSettingError(
                f'The header "{key}" has characters that HTTP cannot carry. '
                "Write it in ASCII and without line breaks."
            )
