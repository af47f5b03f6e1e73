"""What a person may allow beyond the one call that asks."""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from deskgate.config.model import PROVIDER_KEYS, Config, Rule
from deskgate.gate.effects import JOB, Effect
from deskgate.gate.policy import path_as_configured

_DOING = {
    "files.read": "reading",
    "files.write": "changing",
    "clipboard.read": "reading the clipboard",
    "clipboard.write": "writing to the clipboard",
    "processes.list": "listing processes",
    "processes.kill": "ending any process",
    "desktop.info": "seeing this computer's details",
    "desktop.notify": "notifications",
    "desktop.open": "opening any page or exposed document",
    "desktop.screenshot": "screenshots, without showing them to you",
}
_SUBCOMMAND = re.compile(r"(-m|\w[\w:./-]*)")
_LONGEST_COMMAND = 120


class Scope(NamedTuple):
    label: str  # completes "Allow …": "changing everything in projects/docs"
    rules: tuple[Rule, ...]  # for any caller, until an answer narrows them
    lasting: bool = True  # False: it ends with a job, so it has no place in the config


def scopes_for(config: Config, asking: Sequence[Effect]) -> tuple[Scope, ...]:
    """The scopes that would settle the effects that ask, narrowest first."""
    if asking and all((each.command or each.job) and not each.risk for each in asking):
        return _command_scopes(asking)
    if any(each.mentions for each in asking):
        return ()  # no rule can match this command, and a wider one is not what was asked for
    if len(asking) == 1 and asking[0].action in PROVIDER_KEYS and not asking[0].risk:
        return (_tool_scope(asking[0]),)
    actions = list(dict.fromkeys(effect.action for effect in asking))
    folders = {effect.folder for effect in asking}
    if len(folders) != 1 or any(each.risk or each.action not in _DOING for each in asking):
        return ()
    doing = " and ".join(_DOING[action] for action in actions)
    folder = folders.pop()

    def scope(what: str, **narrowing: str) -> Scope:
        rules = (Rule("allow", action, **narrowing) for action in actions)  # type: ignore[arg-type]
        return Scope(f"{doing} {what}".rstrip(), tuple(rules))

    if folder is None:
        return (scope(""),)
    scopes = []
    inside = posixpath.commonpath([effect.inside for effect in asking])
    if all(effect.inside == inside and not effect.tree for effect in asking):
        scopes.append(scope(f"{folder}/{inside}", path=path_as_configured(config, folder, inside)))
        inside = posixpath.dirname(inside)
    if inside:
        path = path_as_configured(config, folder, inside)
        scopes.append(scope(f"everything in {folder}/{inside}", path=path))
    return (*scopes, scope(f"everything in {folder}", folder=folder))


def _tool_scope(effect: Effect) -> Scope:
    rule = Rule("allow", effect.action, tool=effect.tool, fingerprint=effect.fingerprint)
    rule = replace(rule, **{PROVIDER_KEYS[effect.action]: effect.provider})
    return Scope(f"{effect.tool} of {effect.provider}, until its description changes", (rule,))


def _command_scopes(asking: Sequence[Effect]) -> tuple[Scope, ...]:
    effect = asking[0]
    actions = {each.action for each in asking}
    network, unconfined = "processes.network" in actions, "processes.unconfined" in actions
    reach = ", with no sandbox" if unconfined else ", with the network" if network else ""

    def rules(command: tuple[str, ...]) -> tuple[Rule, ...]:
        rule = Rule(
            "allow",
            "processes.run",
            folder=effect.folder,
            command=command,
            network=network,
            unconfined=unconfined,
        )
        return (rule,)

    scopes = []
    if effect.job:
        scopes.append(Scope("all input for this job", rules((JOB, effect.job)), lasting=False))
    for prefix in _prefixes(effect.command or ()):
        label = f'commands that start with "{shlex.join(prefix)}" in {effect.folder}{reach}'
        scopes.append(Scope(label, rules(prefix)))
    return tuple(scopes)


def _prefixes(command: tuple[str, ...]) -> list[tuple[str, ...]]:
    """The whole command if it is short, then the subcommands that lead up to it."""
    prefixes = [command[:1]] if command else []
    for length, word in enumerate(command[1:3], start=2):
        if not _SUBCOMMAND.fullmatch(word):
            break
        if word != "-m":  # "python -m pytest" names a program, and "python -m" does not
            prefixes.append(command[:length])
    if command and command not in prefixes and "".join(command).isprintable():
        prefixes.append(command)
    return [each for each in reversed(prefixes) if len(" ".join(each[1:])) <= _LONGEST_COMMAND]
