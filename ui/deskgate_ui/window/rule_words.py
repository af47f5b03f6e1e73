"""Actions and rules, in words."""

import shlex

from deskgate.config.model import PROVIDER_KEYS, Action, Rule
from deskgate.gate.effects import JOB
from deskgate_ui.widgets.words import caller_name, from_home, tr


def action_name(action: Action) -> str:
    names: dict[Action, str] = {
        "files.read": tr("Read files"),
        "files.write": tr("Change files"),
        "clipboard.read": tr("Read the clipboard"),
        "clipboard.write": tr("Write to the clipboard"),
        "processes.list": tr("List processes"),
        "processes.kill": tr("End a process"),
        "processes.run": tr("Run commands"),
        "processes.network": tr("Run with the network"),
        "processes.unconfined": tr("Run with no sandbox"),
        "desktop.info": tr("See system details"),
        "desktop.notify": tr("Show notifications"),
        "desktop.open": tr("Open pages and files"),
        "desktop.screenshot": tr("Take screenshots"),
        "mounts.call": tr("Call mounts"),
        "hub.call": tr("Call the hub's clients"),
        "plugins.call": tr("Call plugins"),
    }
    return names.get(action, action)


def what_it_covers(rule: Rule) -> str:
    """Raw, and with every key that narrows or widens the rule but its caller."""
    text = _provider_call(rule) if rule.action in PROVIDER_KEYS else action_name(rule.action)
    if rule.command and rule.command[0] == JOB:
        text = tr("Send input to job {job}").format(job=shlex.join(rule.command[1:]))
    elif rule.command:
        starting = tr("Run commands that start with “{command}”")
        naming = tr("Run commands that name “{command}”")  # a denial matches more widely
        text = (naming if rule.decision == "deny" else starting).format(
            command=shlex.join(rule.command)
        )
    if rule.path:
        text = tr("{what} at or under {path}").format(what=text, path=from_home(rule.path))
    if rule.folder:
        text = tr("{what} in {folder}").format(what=text, folder=rule.folder)
    if rule.network:
        text = tr("{what}, also with the network").format(what=text)
    if rule.unconfined:
        text = tr("{what}, also with no sandbox").format(what=text)
    return text


def _provider_call(rule: Rule) -> str:
    named, unnamed = {
        "mounts.call": (tr("the mount {name}"), tr("any mount")),
        "hub.call": (tr("the hub's client {name}"), tr("any client of the hub")),
        "plugins.call": (tr("the plugin {name}"), tr("any plugin")),
    }[rule.action]
    name = getattr(rule, PROVIDER_KEYS[rule.action])
    wording = tr("Call “{tool}” of {provider}") if rule.tool else tr("Call anything of {provider}")
    text = wording.format(tool=rule.tool, provider=named.format(name=name) if name else unnamed)
    if rule.fingerprint:
        # With its start, or a rule that has lapsed would read just like the one that replaced it.
        lapsing = tr("{what}, until its description changes ({fingerprint})")
        return lapsing.format(what=text, fingerprint=rule.fingerprint[:8])
    return text


def whom_it_covers(rule: Rule) -> str:
    return (
        tr("only {who}").format(who=caller_name(rule.caller)) if rule.caller else tr("any caller")
    )
