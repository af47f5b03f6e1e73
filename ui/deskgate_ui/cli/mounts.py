"""The commands that add, import and sign in to MCP servers. They work with the app stopped too."""

import asyncio
import os
import re
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from deskgate.config import load
from deskgate.config.edit import ConfigEditor
from deskgate.config.model import Mount
from deskgate.config.mounts import keyring_names, keyring_names_in_use
from deskgate.errors import CallError, DeskgateError
from deskgate.hub.access import token_names
from deskgate.locations import Locations
from deskgate.text import shortened, suggestion, visible
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts import login
from deskgate_capabilities.mounts.names import target_of
from deskgate_capabilities.mounts.oauth import login_command
from deskgate_capabilities.mounts.oauth_store import has_login
from deskgate_installers import mount_import
from deskgate_installers.mount_import.moving import redacted
from deskgate_ui.cli import remote
from deskgate_ui.cli.output import print_json, print_table
from deskgate_ui.cli.running import mount_standing
from deskgate_ui.cli.tokens import read_secret
from deskgate_ui.instance import locations_to_edit


def add(options: Namespace) -> None:
    if bool(options.command) == bool(options.url):
        raise DeskgateError("Give either `-- COMMAND ARGS…`, for a local server, or --url URL.")
    command, *args = options.command or [None]
    mount = Mount(
        command=command,
        args=tuple(args),
        env=_pairs("--env", options.env, "="),
        cwd=_absolute(options.cwd) if options.cwd else _cwd_for(options.command),
        url=options.url,
        type=options.type,
        headers=_pairs("--header", options.header, " *[=:] *"),
        ca_file=options.ca_file and _absolute(options.ca_file),
        allow_other_user=options.allow_other_user,
        call=options.call,
        direct=options.direct,
    )
    locations = locations_to_edit()
    config, names = load.load(locations.config_file), token_names(locations)
    entry = mount_import.new_entry(options.name, mount, config, names)
    _apply([entry], locations)
    print(visible(f'Added "{entry.name}". `deskgate mount list` shows how it is doing.'))
    if mount.cwd and not options.cwd:
        print(visible(f"It will run in {mount.cwd}, since its command line names a path there."))
    if entry.secrets:
        print(f"Moved to the keyring: {', '.join(entry.secrets)}.")
        print("Your shell's history may still have what you typed.")
    for name in sorted(keyring_names(mount) - set(names)):
        print(visible(f"It needs a secret: run `deskgate token set {shlex.quote(name)}`."))
    if mount.url and not (mount.headers or entry.secrets):
        print(visible(f"If the server wants you to sign in, run `{login_command(entry.name)}`."))


def remove(options: Namespace) -> None:
    locations = locations_to_edit()
    mount = _named(options.name, locations)
    ConfigEditor(locations).remove_mount(options.name)
    remote.tell_if_running("reload")
    asyncio.run(login.sign_out(options.name, mount, locations, Tokens(locations)))
    print(visible(f'Removed "{options.name}".'))
    config = load.load(locations.config_file)
    unused = keyring_names(mount) - keyring_names_in_use(config)
    for name in sorted(unused & set(token_names(locations))):
        print(f"Its secret stays in the keyring. To delete it: deskgate token remove {name}")


def list_(options: Namespace) -> None:
    locations = locations_to_edit()
    states = {}
    with suppress(CallError):  # not running
        states = {each["name"]: each for each in remote.ask("status")["mounts"]}
    config = load.load(locations.config_file)
    mounts = {name: redacted(mount) for name, mount in config.mounts.items()}
    if options.json:
        print_json(
            [
                {"name": name, **msgspec.structs.asdict(mount), "status": states.get(name)}
                for name, mount in mounts.items()
            ]
        )
        return
    print_table(
        [
            name,
            shortened(target_of(mount) + _kind(mount), 60),
            f"call: {mount.call}",
            mount_standing(states.get(name)),
        ]
        for name, mount in mounts.items()
    )


def import_(options: Namespace) -> int:
    if options.file is None:
        sources = mount_import.sources()
        print("Name a file to import." + (" The hosts here have these:" if sources else ""))
        print_table(([str(each)] for each in sources), indent="  ")
        return 1
    locations = locations_to_edit()
    file = Path(options.file).expanduser()
    plan = mount_import.plan(file, load.load(locations.config_file), token_names(locations))
    entries = [each for each in plan.entries if not options.only or each.name in options.only]
    if unknown := set(options.only) - {each.name for each in entries}:
        advice = suggestion(min(unknown), (each.name for each in plan.entries))
        raise DeskgateError(f'The file has no server "{min(unknown)}". {advice}')
    for entry in entries:
        _show(entry)
    additions = [each for each in entries if each.mount]
    count = f"{len(additions)} mount{'' if len(additions) == 1 else 's'}"
    if not additions:
        print("Nothing to add." if entries else visible(f"{file} has no MCP servers."))
    elif options.dry_run:
        print(f"Would add {count}.")
    elif not (options.yes or _agrees(f"Add {count}? A program runs as you, unconfined.")):
        print("Nothing was changed.")
        return 1
    else:
        _apply(additions, locations)
        print(f"Added {count}. See `deskgate mount list`.")
        held = "these servers" + (" and their secrets" if any(e.secrets for e in additions) else "")
        print(visible(f"{file} was not changed, and still holds {held}."))
        print("Remove them there once the mounts work, or the host will go around the gate.")
    return 0


def login_(options: Namespace) -> None:
    locations = locations_to_edit()
    name, mount = options.name, _named(options.name, locations)
    if options.client_secret and not options.client_id:
        raise DeskgateError("--client-secret goes with --client-id.")
    secret = read_secret(options.client_id) if options.client_secret else None
    client = login.OwnClient(options.client_id, secret) if options.client_id else None

    def show(address: str) -> None:
        print(f"To sign in, open {address}", flush=True)
        try:
            if not options.no_browser:
                login.open_in_browser(address)
        except login.LoginFailed:
            print("No browser opened, so open that address yourself.", flush=True)
        print("Waiting for up to five minutes. Ctrl+C gives up.", flush=True)

    how = {"open_browser": show, "client": client, "port": options.port}
    asyncio.run(login.sign_in(name, mount, locations, Tokens(locations), **how))
    remote.tell_if_running("login", name=name)
    print(visible(f'Signed in to "{name}".'))


def logout(options: Namespace) -> None:
    locations = locations_to_edit()
    mount = _named(options.name, locations)
    had_login = has_login(locations, options.name)
    asyncio.run(login.sign_out(options.name, mount, locations, Tokens(locations)))
    if had_login:
        remote.tell_if_running("login", name=options.name)
    print(visible(f'{"Signed out of" if had_login else "Not signed in to"} "{options.name}".'))


def _apply(entries: Sequence[mount_import.Entry], locations: Locations) -> None:
    async def add(mounts: dict[str, Mount]) -> None:
        ConfigEditor(locations).add_mounts(mounts)

    asyncio.run(mount_import.apply(entries, add, Tokens(locations)))
    remote.tell_if_running("reload")


def _show(entry: mount_import.Entry) -> None:
    project = f" (from the project {entry.project})" if entry.project else ""
    if not (mount := entry.mount):
        print(visible(f"skip {entry.name}{project}: {entry.skipped}"))
        return
    print(visible(f"add  {entry.name}{project}: {_target(mount)}"))
    lines = [
        *([f"in {mount.cwd}"] if mount.cwd else []),
        *(f"{key}={value}" for key, value in mount.env.items()),
        *(f"{key}: {value}" for key, value in mount.headers.items()),
        *([f"To the keyring: {', '.join(entry.secrets)}"] if entry.secrets else []),
        *entry.notes,
    ]
    print_table(([line] for line in lines), indent="       ")


def _agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return True
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _target(mount: Mount) -> str:
    """Whole, since the person is to judge what would run."""
    return (mount.url or shlex.join([mount.command or "", *mount.args])) + _kind(mount)


def _kind(mount: Mount) -> str:
    return " (SSE)" if mount.type == "sse" else ""


def _named(name: str, locations: Locations) -> Mount:
    mounts = load.load(locations.config_file).mounts
    if name not in mounts:
        advice = suggestion(name, mounts) if mounts else "Add it with `deskgate mount add`."
        raise DeskgateError(f'There is no mount "{name}". {advice}')
    return mounts[name]


def _pairs(option: str, pairs: list[str], separator: str) -> dict[str, str]:
    parts = [re.split(separator, pair, maxsplit=1) for pair in pairs]
    if any(len(each) < 2 for each in parts):  # not quoted, since it may be a secret
        raise DeskgateError(f"Write each {option} as NAME=VALUE.")
    return {each[0]: each[1] for each in parts}


def _absolute(path: str) -> str:
    return path if path.startswith(("~", "${")) else os.path.abspath(path)


def _cwd_for(command: list[str]) -> str | None:
    """`node server.js` means the one here, and the app runs elsewhere."""
    paths = [word for at, word in enumerate(command) if at or os.path.dirname(word)]
    is_relative = any(os.path.exists(each) and not os.path.isabs(each) for each in paths)
    return os.getcwd() if is_relative else None
