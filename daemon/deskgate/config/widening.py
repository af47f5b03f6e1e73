"""What a new config lets agents do that the old one did not, in the file's own terms."""

import shlex
from collections.abc import Iterator
from pathlib import PurePath

import msgspec
from msgspec.structs import replace

from deskgate.config.model import (
    DECISIONS,
    LEVELLED,
    Config,
    Decision,
    Folder,
    Mount,
    Rule,
    Server,
    as_written,
    level_of,
)
from deskgate.config.mounts import server_of

_MOST_NAMED = 6


def widening_notice(old: Config, new: Config) -> str:
    """Empty if nothing widened."""
    found = widenings(old, new)
    if len(found) > _MOST_NAMED:
        found[_MOST_NAMED:] = [f"and {len(found) - _MOST_NAMED} more"]
    return f"An outside edit of config.toml widened access: {'; '.join(found)}" if found else ""


def widenings(old: Config, new: Config) -> list[str]:
    kinds = (_folders, _levels, _rules, _servers, _mounts, _hub, _plugins)
    return [each for kind in kinds for each in kind(old, new)]


def _folders(old: Config, new: Config) -> Iterator[str]:
    # By path, so that a folder which is only renamed is no news.
    earlier = {folder.path: folder for folder in old.folders.values()}
    for name, folder in new.folders.items():
        if before := earlier.pop(folder.path, None):
            yield from _folder(name, before, folder)
        elif (folder.read, folder.write) != ("deny", "deny"):
            yield f"{folder.path} is exposed (read: {folder.read}, write: {folder.write})"
    for gone in earlier.values():
        around = [
            each for each in new.folders.values() if PurePath(gone.path).is_relative_to(each.path)
        ]
        outer = max(around, key=lambda each: len(each.path), default=None)
        if outer and any(_folder("", gone, outer)):
            yield f"{gone.path} now has the settings of {outer.path}"


def _folder(name: str, old: Folder, new: Folder) -> Iterator[str]:
    yield from _level(f"folders.{name}.read", old.read, new.read)
    yield from _level(f"folders.{name}.write", old.write, new.write)
    dropped = [each for each in old.hide if each not in new.hide and not each.startswith("!")]
    reveals = [each[1:] for each in new.hide if each not in old.hide and each.startswith("!")]
    kept = [each for each in old.hide if each in new.hide]
    if kept != [each for each in new.hide if each in old.hide]:
        # The last pattern that matches wins, so a new order can reveal too.
        reveals = [each[1:] for each in new.hide if each.startswith("!")]
    for pattern in dropped + reveals:
        yield f"{name} no longer hides {pattern}"


def _levels(old: Config, new: Config) -> Iterator[str]:
    for action in LEVELLED:
        yield from _level(action, level_of(old, action), level_of(new, action))


def _level(key: str, old: Decision, new: Decision) -> Iterator[str]:
    if DECISIONS.index(new) < DECISIONS.index(old):
        yield f"{key} went from {old} to {new}"


def _rules(old: Config, new: Config) -> Iterator[str]:
    before, after = (dict.fromkeys(map(as_written, each.rules)) for each in (old, new))
    for rule in after:
        if rule.decision == "allow" and rule not in before:
            yield f"a new rule allows {_terms(rule)}"
    for rule in before:
        if rule.decision == "deny" and rule not in after:
            yield f"a rule no longer denies {_terms(rule)}"


def _terms(rule: Rule) -> str:
    keys = msgspec.to_builtins(rule)
    del keys["decision"], keys["action"]
    if rule.command:
        keys["command"] = shlex.join(rule.command)
    terms = ", ".join(key if value is True else f"{key}: {value}" for key, value in keys.items())
    return f"{rule.action} ({terms})" if terms else rule.action


def _servers(old: Config, new: Config) -> Iterator[str]:
    earlier = {server.url: server for server in old.servers.values()}
    for name, server in new.servers.items():
        if (before := earlier.get(server.url)) is None:
            yield f"agents on {server.url} can call"
        elif _trusts_more(before, server):
            yield f"servers.{name} trusts more listeners"


def _trusts_more(old: Server | Mount, new: Server | Mount) -> bool:
    return new.allow_other_user > old.allow_other_user or new.ca_file not in (None, old.ca_file)


def _mounts(old: Config, new: Config) -> Iterator[str]:
    for name, mount in new.mounts.items():
        before = old.mounts.get(name)
        if before and _destination(before) == _destination(mount):
            if _trusts_more(before, mount):
                yield f"mounts.{name} trusts more listeners"
            yield from _level(f"mounts.{name}.call", before.call, mount.call)
        elif mount.call != "deny":
            yield f"mounts.{name} {'runs a new command' if mount.command else 'has a new address'}"


def _destination(mount: Mount) -> Mount:
    return replace(server_of(mount), ca_file=None, allow_other_user=False)


def _hub(old: Config, new: Config) -> Iterator[str]:
    if new.hub.listen not in (None, old.hub.listen):
        yield f"the hub listens on {new.hub.listen}"
    for origin in new.hub.origins:
        if origin not in old.hub.origins:
            yield f"pages from {origin} can reach the hub"


def _plugins(old: Config, new: Config) -> Iterator[str]:
    for name in new.plugins.enabled:
        if name not in old.plugins.enabled:
            yield f"the plugin {name} is enabled"
