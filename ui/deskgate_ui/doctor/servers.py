"""Checks the keyring and the MDP servers."""

import asyncio
from contextlib import suppress

from deskgate.catalog import Auth
from deskgate.config.model import Server
from deskgate.config.mounts import keyring_names
from deskgate.mdp import ConnectionFailed
from deskgate.mdp.dialer import Dialer
from deskgate.mdp.probe import probe
from deskgate.tokens import KeyringIsLocked, MissingToken, TokenError, Tokens
from deskgate_capabilities.mounts.oauth_store import has_login
from deskgate_ui.doctor.finding import Finding, Level, by_name
from deskgate_ui.doctor.instance import Instance

_CONNECT_SECONDS = 5
_ANY_TOKEN = "no such token"  # not a valid name, so no secret is read
# Servers come and go, and the app waits for one that is away.
_LEVELS: dict[str, Level] = {"offline": "warning", "problem": "failure"}


async def check_keyring(instance: Instance) -> list[Finding]:
    tokens = Tokens(instance.locations)
    servers = instance.config.servers.values() if instance.config else ()
    mounts = instance.config.mounts if instance.config else {}
    is_needed = any(server.token for server in servers) or any(
        keyring_names(mount) or has_login(instance.locations, name)
        for name, mount in mounts.items()
    )
    try:
        await tokens.names()
        with suppress(MissingToken):
            await tokens.get_without_dialog(_ANY_TOKEN)
    except TokenError as error:
        asks_to_unlock = isinstance(error, KeyringIsLocked) and instance.display
        level: Level = "failure" if is_needed and not asks_to_unlock else "warning"
        finding = Finding.of_message(level, error)
        if instance.config and not is_needed:
            finding = finding._replace(detail=f"{finding.detail} No server or mount needs it yet.")
        return [finding]
    return [Finding("ok", "It answers, and is unlocked.")]


async def check_servers(instance: Instance) -> list[Finding]:
    findings = {}
    for each in instance.status["servers"] if instance.status else ():
        if each["state"] == "connected":
            findings[each["name"]] = Finding("ok", f"Connected to {each['url']}")
        elif each["state"] in _LEVELS:
            findings[each["name"]] = _trouble(each["url"], each["state"], each["detail"])
    if instance.config:
        rest = {n: each for n, each in instance.config.servers.items() if n not in findings}
        tokens = Tokens(instance.locations)
        tried = await asyncio.gather(*(_try(server, tokens) for server in rest.values()))
        findings |= zip(rest, tried, strict=True)
    return by_name(findings, instance.config is not None)


async def _try(server: Server, tokens: Tokens) -> Finding:
    try:
        auth = Auth(token=await tokens.get_without_dialog(server.token)) if server.token else None
        dialer = Dialer(server.url, server.ca_file, server.allow_plaintext, server.allow_other_user)
        await probe(dialer, auth, _CONNECT_SECONDS)
    except MissingToken as error:
        return Finding.of_message("failure", error)
    except TokenError:
        return Finding("skipped", "Not checked until the keyring gives its token.")
    except ConnectionFailed as error:
        return _trouble(server.url, error.state, str(error))
    return Finding("ok", f"{server.url} takes connections.")


def _trouble(url: str, state: str, message: str) -> Finding:
    if ". " not in message:
        message += " Check the server and its log."
    finding = Finding.of_message(_LEVELS[state], message)
    return finding._replace(detail=f"{url}: {finding.detail}")
