"""The commands for secrets in the keyring and tokens of the hub. They work with the app stopped."""

import asyncio
import getpass
import sys
import time
from argparse import Namespace
from contextlib import suppress

import webencodings

from deskgate.config import load
from deskgate.config.model import LOGINS_KEY
from deskgate.config.problems import ConfigError
from deskgate.errors import DeskgateError
from deskgate.hub.access import HubToken, HubTokens
from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts.oauth_store import has_login
from deskgate_ui.cli import remote
from deskgate_ui.cli.output import print_json, print_table
from deskgate_ui.instance import locations_to_edit

_LONGEST_TOKEN = 64 * 1024


def token_set(options: Namespace) -> None:
    _check_not_ours(options.name)
    asyncio.run(Tokens(locations_to_edit()).set(options.name, read_secret(options.name)))
    remote.tell_if_running("token", name=options.name)
    print(f'Stored "{options.name}" in the keyring.')


def token_create(options: Namespace) -> None:
    _check_not_ours(options.name)
    locations = locations_to_edit()
    token = HubTokens(locations).create(options.name, options.call)
    try:
        remote.tell_if_running("token", name=options.name)
    finally:
        print(token)  # alone, for a script to capture
    _warn_of_rules(locations, options.name, "They apply to this token.")


def token_remove(options: Namespace) -> None:
    locations, name = locations_to_edit(), options.name
    hub_tokens = HubTokens(locations)
    if any(each.name == name for each in hub_tokens.list()):
        hub_tokens.remove(name)
        remote.tell_if_running("token", name=name)
        print(f'Removed "{name}". It no longer opens the hub.')
        _warn_of_rules(locations, name, "They would apply to a new token of that name.")
    else:
        if name.lower() == LOGINS_KEY:
            _check_no_logins(locations)
        asyncio.run(Tokens(locations).remove(name))
        remote.tell_if_running("token", name=name)
        print(f'Removed "{name}" from the keyring.')


def token_list(options: Namespace) -> None:
    locations = locations_to_edit()
    secrets, hub_tokens = Tokens(locations).read_names(), HubTokens(locations).list()
    if options.json:
        print_json(
            [{"name": name, "kind": "keyring"} for name in secrets]
            + [
                {"name": each.name, "kind": "hub", "call": each.may_call, "created": each.created}
                for each in hub_tokens
            ]
        )
    else:
        print_table([*map(_secret_row, secrets), *map(_hub_row, hub_tokens)])


def _check_not_ours(name: str) -> None:
    if name.lower() == LOGINS_KEY:
        raise DeskgateError(f'"{name}" is Deskgate\'s own key to the logins. Choose another name.')


def _check_no_logins(locations: Locations) -> None:
    mounts = load.load(locations.config_file).mounts
    if signed_in := [name for name in mounts if has_login(locations, name)]:
        raise DeskgateError(
            f"It encrypts the logins to {', '.join(signed_in)}. "
            "First end them with `deskgate mount logout NAME`."
        )


def _secret_row(name: str) -> list[str]:
    return [name, "Deskgate's own: encrypts the mounts' logins" if name == LOGINS_KEY else "", ""]


def _hub_row(token: HubToken) -> list[str]:
    created = time.strftime("created %Y-%m-%d", time.localtime(token.created))
    return [token.name, "hub: offers and calls" if token.may_call else "hub: offers", created]


def _warn_of_rules(locations: Locations, name: str, consequence: str) -> None:
    with suppress(ConfigError):  # then no rule is in force, and the status says why
        rules = load.load(locations.config_file).rules
        if any(rule.caller == f"token:{name}" and rule.decision == "allow" for rule in rules):
            print(f"The config has allow rules for token:{name}. {consequence}", file=sys.stderr)


def read_secret(name: str) -> str:
    if sys.stdin.isatty():
        return getpass.getpass(f"Token for {name} (not shown): ").strip()
    content = sys.stdin.buffer.read(_LONGEST_TOKEN + 1)
    if len(content) > _LONGEST_TOKEN:
        raise DeskgateError("The token is over 64 KB. Check what was piped in.")
    try:
        text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
    except UnicodeDecodeError:
        raise DeskgateError("The token is not UTF-8 text. Check what was piped in.") from None
    return text.strip()
