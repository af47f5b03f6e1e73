"""Fills in a mount's ${VARIABLES}, and knows which of their values must not be repeated."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from deskgate.config.model import Mount
from deskgate.config.mounts import (
    VARIABLE,
    header_problem,
    keyring_names,
    private_texts,
    url_problem,
)
from deskgate.errors import DeskgateError
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.processes.environment import current_login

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


async def resolved(
    name: str, mount: Mount, tokens: Tokens, secrets: Secrets | None = None
) -> Mount:
    """The mount with its variables filled in. Never keep or show the result."""
    secrets = secrets or Secrets()
    entries = {each: await tokens.get(each) for each in sorted(keyring_names(mount))}
    texts = (mount.command or "", *mount.args, mount.cwd or "", *private_texts(mount))
    variables: Mapping[str, str] = {}
    if any(found["name"] for text in texts for found in VARIABLE.finditer(text)):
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

        return VARIABLE.sub(value_of, text)

    filled = replace(
        mount,
        command=mount.command and fill(mount.command, {}),
        args=tuple(fill(each, {}) for each in mount.args),
        cwd=mount.cwd and fill(mount.cwd, {}),
        env={key: fill(value) for key, value in mount.env.items()},
        url=mount.url and fill(mount.url),
        headers={key: fill(value).strip() for key, value in mount.headers.items()},
    )
    if filled.url is not None and (problem := url_problem(filled.url)):
        raise MountSettingError(f"Its url is not usable: {problem}")
    for key, value in filled.headers.items():
        if problem := header_problem(key, value):
            raise MountSettingError(f'Its header "{key}" is not usable: {problem}')
    return filled
