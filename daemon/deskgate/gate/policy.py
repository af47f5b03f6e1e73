"""Decides a call. Pure: no I/O, no clock."""

import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deskgate.config.model import DECISIONS, Action, Config, Decision, Rule, level_of
from deskgate.gate.effects import JOB, Effect


class Verdict(NamedTuple):
    decision: Decision
    by: str  # the setting, rule or grant that decided


def decide(
    config: Config, grants: Sequence[Rule], caller: str, effects: Iterable[Effect]
) -> Verdict:
    """The verdict on the strictest effect."""
    # Among equals the first wins, and what permits a change says more than what permits its read.
    effects = sorted(effects, key=lambda effect: effect.action == "files.read")
    return max(
        (_decide_effect(config, grants, caller, effect) for effect in effects),
        key=lambda verdict: DECISIONS.index(verdict.decision),
        default=Verdict("allow", "needs no permission"),
    )


def is_open(config: Config, action: Action) -> bool:
    """Whether anyone at all could be allowed `action`."""
    folders: Iterable[str | None] = config.folders if action.startswith("files.") else [None]
    # No rule names the empty caller or matches an effect with no path: only blanket ones count.
    return any(
        decide(config, (), "", [Effect(action, folder)]).decision != "deny" for folder in folders
    )


def _decide_effect(config: Config, grants: Sequence[Rule], caller: str, effect: Effect) -> Verdict:
    level = _level(config, effect)
    if level.decision == "deny":
        return level
    allowed_by = None
    for number, rule in enumerate(config.rules, start=1):
        if _covers(rule, config, caller, effect):
            if rule.decision == "deny":
                return Verdict("deny", f"rule {number}")
            allowed_by = allowed_by or f"rule {number}"
    if effect.settled:
        return Verdict("allow", "allowed earlier")
    if effect.risk:
        return Verdict("ask", effect.risk.replace("_", " "))
    if level.decision == "allow":
        return level
    if allowed_by:
        return Verdict("allow", allowed_by)
    if any(_covers(grant, config, caller, effect) for grant in grants):
        return Verdict("allow", "a temporary grant")
    return level


def _level(config: Config, effect: Effect) -> Verdict:
    section, _, setting = effect.action.partition(".")
    if section == "mounts":
        if effect.provider not in config.mounts:
            return Verdict("deny", "no such mount")
        return Verdict(config.mounts[effect.provider].call, f"mounts.{effect.provider}.call")
    if section != "files":
        return Verdict(level_of(config, effect.action), effect.action)
    if effect.folder not in config.folders:
        return Verdict("deny", "no exposed folder")
    level = getattr(config.folders[effect.folder], setting)
    return Verdict(level, f"folders.{effect.folder}.{setting}")


def _covers(rule: Rule, config: Config, caller: str, effect: Effect) -> bool:
    return (
        _covers_action(rule, effect)
        and rule.caller in (None, caller)
        and rule.folder in (None, effect.folder)
        and (rule.mount or rule.client or rule.plugin) in (None, effect.provider)
        and rule.tool in (None, effect.tool)
        and rule.fingerprint in (None, effect.fingerprint)
        and _covers_command(rule, effect)
        and (rule.path is None or _covers_path(rule, config, effect))
    )


def _covers_action(rule: Rule, effect: Effect) -> bool:
    if rule.action != "processes.run" or rule.decision == "deny":
        return rule.action == effect.action
    return {
        "processes.run": True,
        "processes.network": rule.network,
        "processes.unconfined": rule.unconfined,
        # Only a command's own effects can match a rule that names a command.
        "files.read": rule.command is not None,
        "files.write": rule.command is not None,
    }.get(effect.action, False)


def _covers_command(rule: Rule, effect: Effect) -> bool:
    if rule.command is None:
        return True
    if rule.decision == "deny":
        lines = (effect.command or (), *effect.mentions)
        return any(_might_run(rule.command, words) for words in lines)
    if rule.command[0] == JOB:
        return rule.command == (JOB, effect.job)
    return (
        effect.command is not None
        and rule.command[0] in (effect.command[0], *effect.aliases)
        and rule.command[1:] == effect.command[1 : len(rule.command)]
    )


def _might_run(command: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether the program is named anywhere, with the arguments after it in any order.

    That is wide on purpose: `env git -C . push` must not get past a denial of `git push`.
    """
    program = _program_name(command[0])
    for at, word in enumerate(words):
        if _program_name(word) == program:
            return _spelled_out(command[1:]) <= _spelled_out(words[at + 1 :])
    return False


def _program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].casefold()
    return name[:-4] if name.endswith((".exe", ".cmd", ".bat", ".com")) else name


def _spelled_out(arguments: tuple[str, ...]) -> set[str]:
    """With `-rf` as `-r` and `-f`, and `--mode=x` as `--mode` and `x`."""
    parts: set[str] = set()
    for argument in arguments:
        if re.fullmatch(r"-[A-Za-z]+", argument):
            parts.update(f"-{letter}" for letter in argument[1:])
        else:
            parts.update(argument.split("=", 1) if argument.startswith("--") else [argument])
    return parts


def _covers_path(rule: Rule, config: Config, effect: Effect) -> bool:
    if effect.path is None or effect.folder is None:
        return False
    # The folder may be reached through a link, and the rule may use either spelling.
    paths = [effect.path, path_as_configured(config, effect.folder, effect.inside)]
    roots = [each for each in (rule.path, rule.resolved_path) if each]
    if rule.decision == "deny":
        # Some file systems take "Secret" and "secret" for one name. Denying both is safe.
        paths, roots = [_folded(each) for each in paths], [_folded(each) for each in roots]
    return any(
        path == root or path.startswith(os.path.join(root, "")) for path in paths for root in roots
    )


def path_as_configured(config: Config, folder: str, inside: str) -> str:
    return os.path.normpath(os.path.join(config.folders[folder].path, inside))


def _folded(path: str) -> str:
    return unicodedata.normalize("NFD", path).casefold()
