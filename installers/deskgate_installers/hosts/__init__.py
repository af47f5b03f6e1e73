"""Connects MCP hosts to Deskgate, by one entry in each host's own settings."""

import os
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from deskgate.errors import DeskgateError
from deskgate_installers.errors import explained
from deskgate_installers.hosts import user_file
from deskgate_installers.hosts.backups import Action, Backups
from deskgate_installers.hosts.entry import (
    ForeignEntry,
    is_connected,
    is_switched_off,
    new_entry,
    own_entry,
)
from deskgate_installers.hosts.known import Host, host_named, known_hosts
from deskgate_installers.hosts.settings import Settings
from deskgate_installers.programs import relay_program

_ATTEMPTS = 10


@dataclass(frozen=True)
class HostState:
    name: str
    title: str
    config_file: Path
    installed: bool
    connected: bool
    problem: str | None
    foreign: bool = False  # the problem is that the entry is another program's or instance's


@dataclass(frozen=True)
class Change:
    file: Path
    action: Action
    before: bytes | None  # None: there is no file
    after: bytes | None
    backup: Path


_Planner = Callable[[Settings, Backups], tuple[Action, bytes | None] | None]


def detect() -> list[HostState]:
    return [_state_of(host) for host in known_hosts()]


def add(name: str, *, dry_run: bool = False) -> list[Change]:
    """Also points an entry of ours at this install, keeping what the person added to it."""
    return _edit_host(host_named(name), _plan_add, dry_run)


def remove(name: str, *, dry_run: bool = False) -> list[Change]:
    return _edit_host(host_named(name), _plan_remove, dry_run)


def _state_of(host: Host) -> HostState:
    file, installed, connected, problem = host.candidates[-1], False, False, None
    foreign = False
    try:
        with explained(f"the settings of {host.title}"):
            file, installed = host.files[0], host.is_installed()
            settings = [Settings(host, each, user_file.read(each) or b"") for each in host.files]
            connected = all(map(is_connected, settings))
        if connected and any(map(is_switched_off, settings)):
            problem = f"Its entry is switched off. Switch it on in {host.title}."
    except DeskgateError as error:
        problem, foreign = str(error), isinstance(error, ForeignEntry)
    return HostState(host.name, host.title, file, installed, connected, problem, foreign)


def _plan_add(settings: Settings, _: Backups) -> tuple[Action, bytes] | None:
    entry = own_entry(settings)
    if entry is None:
        return "add", settings.with_entry(new_entry(settings.host)).content
    if os.path.realpath(entry["command"]) != os.path.realpath(relay_program()):
        return "update", settings.with_command(relay_program()).content
    return None


def _plan_remove(settings: Settings, backups: Backups) -> tuple[Action, bytes | None] | None:
    entry = own_entry(settings)
    if entry is None:
        return None
    original = None
    if (content := backups.original()) is not None:
        with suppress(DeskgateError):  # a damaged backup is no reason to stay connected
            original = Settings(settings.host, settings.file, content)
            # If nothing else has changed since, the backup is exactly what belongs there.
            if original.with_entry(entry).content == settings.content:
                if not backups.file_was_created():
                    return "remove", content
                if not settings.file.is_symlink():  # or the person has adopted the file
                    return "remove", None
    return "remove", settings.without_entry(original).content


def _edit_host(host: Host, planner: _Planner, dry_run: bool) -> list[Change]:
    with explained(f"the settings of {host.title}"):
        # All are planned first, so that a broken file leaves the others alone too.
        changes = [_plan(host, file, planner) for file in host.files]
        if not dry_run:
            changes = [_apply(host, change.file, planner) for change in changes if change]
    return [change for change in changes if change]


def _plan(host: Host, file: Path, planner: _Planner) -> Change | None:
    backups = Backups(host.name, file)
    before = user_file.read(file)
    planned = planner(Settings(host, file, before or b""), backups)
    if planned is None:
        return None
    user_file.require_writable(file)
    action, after = planned
    return Change(file, action, before, after, backups.path(action))


def _apply(host: Host, file: Path, planner: _Planner) -> Change | None:
    backups = Backups(host.name, file)
    with user_file.hosts_lock(file) if host.takes_lock and file.exists() else nullcontext():
        for _ in range(_ATTEMPTS):
            change = _plan(host, file, planner)
            if change is None:
                return None
            backups.keep(change.action, change.before)
            if user_file.replace(file, change.before, change.after):
                if change.after is None:
                    backups.remove_created_folders()
                return change
    raise DeskgateError(f"{host.title} keeps rewriting {file}. Quit it and try again.")
