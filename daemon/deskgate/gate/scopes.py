"""What a person may allow beyond the one call that asks."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from deskgate.config.model import Config, Rule
from deskgate.gate.effects import Effect
from deskgate.gate.policy import path_as_configured

_DOING = {
    "files.read": "reading",
    "files.write": "changing",
    "clipboard.read": "reading the clipboard",
    "clipboard.write": "writing to the clipboard",
    "processes.list": "listing processes",
    "processes.kill": "ending any process",
}


class Scope(NamedTuple):
    label: str  # completes "Allow …": "changing everything in projects/docs"
    rules: tuple[Rule, ...]  # for any caller, until an answer narrows them


def scopes_for(config: Config, asking: Sequence[Effect]) -> tuple[Scope, ...]:
    """The scopes that would settle the effects that ask, narrowest first."""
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
