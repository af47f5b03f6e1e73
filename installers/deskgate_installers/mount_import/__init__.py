"""Turns the MCP servers in a host's file into mounts. The file itself is only read."""

import itertools
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from deskgate.config.model import Config, Mount
from deskgate.config.mounts import KEYRING, checked_mount, server_of
from deskgate.config.problems import ConfigError, dotted
from deskgate.errors import DeskgateError
from deskgate.tokens import TokenError, Tokens
from deskgate_installers.hosts.known import known_hosts
from deskgate_installers.mount_import.itself import is_deskgate
from deskgate_installers.mount_import.moving import TokenNames, without_secrets
from deskgate_installers.mount_import.reading import Found, Unusable, servers_in
from deskgate_installers.mount_import.translation import translated


@dataclass(frozen=True)
class Entry:
    name: str  # the mount's, or the file's own if it is skipped
    mount: Mount | None = None  # as it would be written; None if it is skipped
    secrets: dict[str, str] = field(default_factory=dict, repr=False)  # by name in the keyring
    skipped: str | None = None  # why, and what to do about it
    notes: tuple[str, ...] = ()  # what the person has yet to do, or will find different
    project: str | None = None  # the folder to which the host confines it


@dataclass(frozen=True)
class ImportPlan:
    file: Path
    entries: tuple[Entry, ...]

    @property
    def additions(self) -> list[Entry]:
        return [each for each in self.entries if each.mount]


def sources() -> list[Path]:
    return [file for host in known_hosts() for file in host.candidates if file.is_file()]


def plan(file: Path, config: Config, token_names: Iterable[str]) -> ImportPlan:
    """Blocking, and changes nothing. Raises `DeskgateError` if the file cannot be read."""
    planner = _Planner(config, TokenNames(token_names))
    return ImportPlan(file, tuple(map(planner.entry, servers_in(file.absolute()))))


def new_entry(name: str, mount: Mount, config: Config, token_names: Iterable[str]) -> Entry:
    """For a mount that the person typed in, perhaps with its secrets. Raises `DeskgateError`."""
    if is_deskgate(mount, config):
        raise Unusable("That is Deskgate itself, which cannot be its own mount.")
    mount, secrets = without_secrets(name, mount, TokenNames(token_names))
    _checked(name, mount)
    return Entry(name, mount, secrets)


async def apply(
    entries: Sequence[Entry], write: Callable[[dict[str, Mount]], Awaitable[None]], tokens: Tokens
) -> None:
    """Stores the secrets and has `write` add the mounts: all, or on `DeskgateError` none."""
    secrets = {name: secret for each in entries for name, secret in each.secrets.items()}
    if taken := secrets.keys() & set(await tokens.names()):
        raise DeskgateError(f'A token "{min(taken)}" was stored meanwhile. Try again.')
    stored = []
    try:
        for name, secret in secrets.items():
            await tokens.set(name, secret)
            stored.append(name)
        await write({e.name: e.mount for e in entries if e.mount})
    except (DeskgateError, OSError) as error:
        with suppress(TokenError):
            for name in stored:
                await tokens.remove(name)
        if isinstance(error, TokenError):
            raise TokenError(f"{error} Nothing was added.") from None
        raise


class _Planner:
    def __init__(self, config: Config, token_names: TokenNames) -> None:
        self._config = config
        self._token_names = token_names
        self._names = set(config.mounts)
        self._unclaimed = {name: _outline(mount) for name, mount in config.mounts.items()}
        self._seen: dict[bytes, str] = {}  # each server of the file, and the mount it is

    def entry(self, found: Found) -> Entry:
        try:
            return self._addition(found)
        except Unusable as reason:
            return Entry(found.name, skipped=str(reason), project=found.scope)

    def _addition(self, found: Found) -> Entry:
        wish = _config_name(found.name)
        given, notes = translated(found, wish, self._token_names)
        if wish.lower() == "deskgate" or is_deskgate(given, self._config):
            raise Unusable("It is Deskgate itself.")
        identity = msgspec.json.encode(given, order="sorted")
        if identity in self._seen:
            raise Unusable(f'It is the same server as "{self._seen[identity]}".')
        outline = _outline(_checked(wish, without_secrets(wish, given, TokenNames(()))[0]))
        if twin := self._claim(wish, outline):
            self._seen[identity] = twin
            unsure = " Its secrets were not compared." if KEYRING.search(outline) else ""
            raise Unusable(f'It is already mounted as "{twin}".{unsure}')
        name = self._seen[identity] = self._free_name(wish, found.project)
        if name != found.name:
            notes.append(f'In the file it is named "{found.name}".')
        mount, secrets = without_secrets(name, given, self._token_names)
        return Entry(name, mount, secrets, notes=tuple(notes), project=found.scope)

    def _claim(self, wish: str, outline: str) -> str | None:
        """Two accounts on one server differ only in their secrets, so there the name counts."""
        for name, other in self._unclaimed.items():
            is_namesake = name == wish or name.startswith(f"{wish}@")
            if other == outline and (is_namesake or not KEYRING.search(outline)):
                del self._unclaimed[name]
                return name
        return None

    def _free_name(self, wish: str, project: Path | None) -> str:
        by_project = [_config_name(f"{wish}@{project.name}")] if project else []
        numbered = (f"{wish}@{number}" for number in itertools.count(2))
        candidates = itertools.chain([wish], by_project, numbered)
        self._names.add(name := next(each for each in candidates if each not in self._names))
        return name


def _checked(name: str, mount: Mount) -> Mount:
    try:
        return checked_mount(mount, (name,))
    except ConfigError as error:
        raise Unusable(f"{dotted(error.key[1:]) or name}: {error.message}") from None


def _outline(mount: Mount) -> str:
    """What stays the same from one import of a server to the next."""
    plain = server_of(mount)
    return KEYRING.sub("${keyring:}", msgspec.json.encode(plain, order="sorted").decode())


def _config_name(name: str) -> str:
    printable = "".join(filter(str.isprintable, name[:100]))
    return re.sub(r"[/\\:]+", "-", printable).lstrip(" .~-").rstrip() or "server"
