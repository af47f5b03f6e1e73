"""The edits that the window and the command line make to config.toml."""

import os
import re
import tomllib
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

import msgspec

from deskgate.config.document import Document
from deskgate.config.file import ConfigFile, EditError
from deskgate.config.model import (
    DECISIONS,
    Action,
    Config,
    Decision,
    Mount,
    Rule,
    Server,
    as_written,
)
from deskgate.config.mounts import server_of
from deskgate.locations import Locations
from deskgate.text import free_name, suggestion


class ConfigEditor:
    def __init__(self, locations: Locations) -> None:
        self._editing = ConfigFile(locations).editing

    def add_folder(
        self,
        path: str | Path,
        name: str | None = None,
        read: Decision | None = None,
        write: Decision | None = None,
    ) -> str:
        """Expose a folder and return its name. For one already exposed, set the levels given."""
        path = os.path.abspath(os.path.expanduser(path))
        if not os.path.isdir(path):
            raise EditError(f"{path} is not a folder. Check the path, or create it first.")
        with self._editing() as (document, config):
            known = next((n for n, each in config.folders.items() if each.path == path), None)
            if known and name not in (None, known):
                raise EditError(f'{path} is already exposed as "{known}".')
            if not known and name in config.folders:
                raise EditError(f'A folder named "{name}" exists. Choose another name.')
            name = known or name or _folder_name(os.path.basename(path), config)
            levels = {key: level for key, level in (("read", read), ("write", write)) if level}
            if known:
                document.update_table("folders", name, levels)
            else:
                document.add_table("folders", name, {"path": _portable(path), **levels})
        return name

    def update_folder(
        self,
        name: str,
        read: Decision | None = None,
        write: Decision | None = None,
        hide: Sequence[str] | None = None,
    ) -> None:
        """Set what is given. The folder need not be there right now."""
        values: dict[str, object] = {
            key: level for key, level in (("read", read), ("write", write)) if level
        }
        if hide is not None:
            values["hide"] = list(hide) or None
        with self._editing() as (document, config):
            _check_among("folders", name, config.folders)
            document.update_table("folders", name, values)

    def remove_folder(self, name: str) -> None:
        with self._editing() as (document, config):
            _check_among("folders", name, config.folders)
            _check_nothing_opens(config, name)
            written = tomllib.loads(document.text).get("rules", [])
            for at, rule in reversed(list(enumerate(config.rules))):
                if rule.folder == name:
                    document.remove_table("rules", at)
                elif rule.path and re.split(r"[/\\]", written[at]["path"])[0] == name:
                    # It may still matter to an outer folder, so it outlives the name.
                    document.update_table("rules", at, {"path": _portable(rule.path)})
            document.remove_table("folders", name)

    def add_server(self, name: str, server: Server) -> None:
        with self._editing() as (document, config):
            if name in config.servers:
                raise EditError(f'A server named "{name}" exists. Remove it or choose another.')
            document.add_table("servers", name, msgspec.to_builtins(server))

    def update_server(self, name: str, url: str, token: str | None) -> None:
        with self._editing() as (document, config):
            _check_among("servers", name, config.servers)
            document.update_table("servers", name, {"url": url, "token": token})

    def remove_server(self, name: str) -> None:
        with self._editing() as (document, config):
            _check_among("servers", name, config.servers)
            document.remove_table("servers", name)
            _remove_rules(document, config, lambda rule: rule.caller == f"mdp:{name}")

    def add_mounts(self, mounts: Mapping[str, Mount]) -> None:
        """All of them, or none."""
        with self._editing() as (document, config):
            for name, mount in mounts.items():
                if name in config.mounts:
                    raise EditError(f'A mount named "{name}" exists. Remove it or choose another.')
                document.add_table("mounts", name, msgspec.to_builtins(mount))

    def update_mount(
        self, name: str, call: Decision | None = None, direct: bool | None = None
    ) -> None:
        """Set what is given."""
        values = {k: each for k, each in (("call", call), ("direct", direct)) if each is not None}
        with self._editing() as (document, config):
            _check_among("mounts", name, config.mounts)
            document.update_table("mounts", name, values)

    def change_mount_server(self, name: str, server: Mount) -> None:
        """How it is started or reached. Its level, rules and unchanged keys stay."""
        with self._editing() as (document, config):
            _check_among("mounts", name, config.mounts)
            old, new = (
                msgspec.to_builtins(server_of(each)) for each in (config.mounts[name], server)
            )
            changed = {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
            document.update_table("mounts", name, changed)

    def remove_mount(self, name: str) -> None:
        with self._editing() as (document, config):
            _check_among("mounts", name, config.mounts)
            document.remove_table("mounts", name)
            _remove_rules(document, config, lambda rule: rule.mount == name)

    def update_hub(self, **values: str | list[str] | None) -> None:
        """A value of None removes its key: with no `listen` the hub is off."""
        with self._editing() as (document, _config):
            document.update_section("hub", values)

    def enable_plugin(self, name: str, enabled: bool) -> None:
        with self._editing() as (document, config):
            others = [each for each in config.plugins.enabled if each != name]
            document.update_section("plugins", {"enabled": [*others, name] if enabled else others})

    def remove_allow_rules_of(self, caller: str) -> None:
        """So that they do not pass to whoever is given the same name next."""
        with self._editing() as (document, config):
            _remove_rules(
                document, config, lambda rule: (rule.decision, rule.caller) == ("allow", caller)
            )

    def add_rules(self, rules: Sequence[Rule]) -> None:
        with self._editing() as (document, config):
            for rule in rules:
                if rule not in config.rules:
                    document.add_table("rules", None, msgspec.to_builtins(rule))

    def remove_rule(self, rule: Rule) -> None:
        """By what it says, since its place may have changed. A copy of it goes too."""
        with self._editing() as (document, config):
            wanted = as_written(rule)
            if wanted not in map(as_written, config.rules):
                raise EditError("That rule has been changed or removed meanwhile.")
            _remove_rules(document, config, lambda each: as_written(each) == wanted)

    def set_level(self, action: Action, level: Decision) -> None:
        section, _, key = action.partition(".")
        with self._editing() as (document, _config):
            document.update_section(section, {key: level})


def folder_around(config: Config, path: str) -> str | None:
    """The innermost exposed folder that holds `path` without being it."""
    names = {Path(each.path).resolve(): name for name, each in config.folders.items()}
    return next((names[each] for each in Path(path).resolve().parents if each in names), None)


def _remove_rules(document: Document, config: Config, which: Callable[[Rule], bool]) -> None:
    for at, rule in reversed(list(enumerate(config.rules))):
        if which(rule):
            document.remove_table("rules", at)


def _check_nothing_opens(config: Config, name: str) -> None:
    """Removing a folder reads as closing it, but inside another it falls to that one's levels."""
    inner = config.folders[name]
    if (around := folder_around(config, inner.path)) is None:
        return
    outer, strictness = config.folders[around], DECISIONS.index
    if (
        strictness(inner.read) > strictness(outer.read)
        or strictness(inner.write) > strictness(outer.write)
        or inner.hide
        or any(rule.decision == "deny" and rule.folder == name for rule in config.rules)
    ):
        raise EditError(
            f'"{name}" lies inside "{around}", so removing it would open it further. To close it, '
            "set its levels to deny. To drop its limits, loosen them first."
        )


def _check_among(kind: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        advice = suggestion(name, names) if names else "There are none."
        raise EditError(f'"{name}" is not among the {kind}. {advice}')


def _folder_name(wish: str, config: Config) -> str:
    stem = re.sub(r"\W+", "-", wish.lower()).strip("-") or "folder"
    return free_name(stem, config.folders)


def _portable(path: str) -> str:
    """With `~` for the home folder, so that the file can be shared between machines."""
    if Path(path).is_relative_to(Path.home()):
        return Path("~", Path(path).relative_to(Path.home())).as_posix()
    return path
