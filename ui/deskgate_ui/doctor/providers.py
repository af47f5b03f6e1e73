"""Checks the mounts, the plugins and the hub. With the app stopped, it runs none of them."""

import asyncio
import os
import shlex
import socket
from typing import Any

from deskgate.config.hub import address_of
from deskgate.config.model import Hub, Mount
from deskgate.errors import DeskgateError
from deskgate.hub.access import HubTokens
from deskgate.hub.port.tls import Tls
from deskgate.tokens import MissingToken, TokenError, Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.oauth import login_command
from deskgate_capabilities.mounts.variables import resolved
from deskgate_capabilities.plugins.discovery import PluginError, located
from deskgate_capabilities.processes.environment import current_login
from deskgate_capabilities.processes.programs import find_program
from deskgate_ui.doctor.finding import NEEDS_CONFIG, Finding, by_name
from deskgate_ui.doctor.instance import Instance

_DENIED = Finding("skipped", "Denied in the config.")
_AGAIN = "Run `deskgate doctor` again in a moment."


class _QuietTokens(Tokens):
    """The doctor never asks to unlock the keyring."""

    async def get(self, name: str) -> str:
        return await self.get_without_dialog(name)


async def check_mounts(instance: Instance) -> list[Finding]:
    running = instance.status["mounts"] if instance.status else ()
    findings = {each["name"]: _running_mount(each) for each in running}
    if instance.config:
        rest = {n: each for n, each in instance.config.mounts.items() if n not in findings}
        tokens = _QuietTokens(instance.locations)
        checked = await asyncio.gather(*(_stopped_mount(*each, tokens) for each in rest.items()))
        findings |= zip(rest, checked, strict=True)
    return by_name(findings, instance.config is not None)


def check_plugins(instance: Instance) -> list[Finding]:
    running = instance.status["plugins"] if instance.status else ()
    findings = {each["name"]: _running_plugin(each) for each in running}
    for name in instance.config.plugins.enabled if instance.config else ():
        findings[name] = findings.get(name) or _stopped_plugin(name)
    return by_name(findings, instance.config is not None)


def check_hub(instance: Instance) -> list[Finding]:
    hub = instance.status["hub"] if instance.status else None
    if hub and hub["state"] == "problem":
        return [Finding.of_message("failure", hub["detail"])]
    if hub and hub["state"] == "starting":
        return [Finding("warning", "It is still starting.", _AGAIN)]
    if hub and hub["state"] == "listening":
        finding = Finding("ok", f"Listening on {hub['url']} (clients: {len(hub['clients'])})")
    elif not instance.config:
        return [NEEDS_CONFIG]
    elif not instance.config.hub.listen:
        return [Finding("skipped", "Off, so no TCP port is open.")]
    else:
        finding = _stopped_hub(instance.config.hub)
    if finding.level == "ok" and not HubTokens(instance.locations).list():
        detail = "It has no token, so nobody can connect."
        return [Finding("warning", detail, "Run `deskgate token create NAME`.")]
    return [finding]


def _stopped_hub(hub: Hub) -> Finding:
    if hub.tls_cert and hub.tls_key:
        Tls(hub.tls_cert, hub.tls_key)  # raises with the remedy
    host, port = address_of(hub.listen or "")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.socket(family) as trial:  # it does not listen, so nobody can connect to it
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            trial.bind(address)
    except OSError as error:
        remedy = "Stop the program that has the port, or change `listen` under [hub]."
        return Finding("failure", f"It cannot listen on {hub.listen}: {error.strerror}.", remedy)
    return Finding("ok", f"It can listen on {hub.listen}")


def _running_mount(mount: dict[str, Any]) -> Finding:
    has_log = os.path.exists(mount["log_file"] or "")  # not if it never started
    log = f" Its own messages are in {mount['log_file']}" if has_log else ""
    match mount["state"]:
        case "connected":
            return Finding("ok", f"Connected (tools: {mount['tools']}). {mount['detail']}".strip())
        case "off":
            return _DENIED
        case "needs_login":
            remedy = f"Run `{login_command(mount['name'])}`."
            return Finding.of_message("failure", mount["detail"])._replace(remedy=remedy)
        case "connecting":
            return Finding("warning", mount["detail"] or "It is still connecting.", _AGAIN + log)
    cause, stop, remedy = mount["detail"].partition(". ")
    remedy = remedy or "Check that the server works, and its settings in the config."
    return Finding("failure", cause + stop.strip(), remedy + log)


async def _stopped_mount(name: str, mount: Mount, tokens: Tokens) -> Finding:
    if mount.call == "deny":
        return _DENIED
    try:
        filled = await resolved(name, mount, tokens)
    except DeskgateError as error:
        if isinstance(error, TokenError) and not isinstance(error, MissingToken):
            return Finding("skipped", "Not checked until the keyring gives its secrets.")
        return Finding.of_message("failure", error)
    if filled.url:
        return Finding("ok", "Its settings are complete. Only the running app connects to it.")
    return await in_worker(_local_program, name, mount, filled)


def _local_program(name: str, written: Mount, filled: Mount) -> Finding:
    """It quotes only what is written, since a variable may hold a secret."""
    remove = f"remove the mount with `deskgate mount remove {shlex.quote(name)}`."
    cwd = os.path.expanduser(filled.cwd or "~")
    if not os.path.isdir(cwd):
        return Finding(
            "failure", f"Its cwd {written.cwd} is no folder.", f"Correct it, or {remove}"
        )
    path = filled.env.get("PATH") or current_login().variables()["PATH"]
    if find_program(filled.command or "", cwd, path) is None:
        detail = f"Its program {written.command} was not found."
        return Finding("failure", detail, f"Install it, give its full path, or {remove}")
    return Finding("ok", "Its settings are complete. Only the running app starts it.")


def _running_plugin(plugin: dict[str, Any]) -> Finding:
    if plugin["state"] == "loading":
        return Finding("warning", "It is still loading.", _AGAIN)
    if plugin["state"] == "problem":
        return _plugin_failure(plugin["detail"])
    return Finding("ok", "Loaded.")


def _stopped_plugin(name: str) -> Finding:
    try:
        dist = located(name).dist
    except PluginError as error:
        return _plugin_failure(str(error))
    package = f"{dist.name} {dist.version}" if dist else "a package"
    return Finding("ok", f"Installed, from {package}. Only the running app loads it.")


def _plugin_failure(detail: str) -> Finding:
    remedy = "Install or repair its package, or take it out of `enabled` under [plugins]."
    return Finding("failure", detail, remedy)
