"""The commands that change the config. They work with the app stopped too."""

import asyncio
import functools
import os
from argparse import Namespace
from typing import Any

import msgspec

from deskgate.config import load
from deskgate.config.edit import ConfigEditor, folder_around
from deskgate.config.model import DEFAULT_SERVER_URL, Config, Server
from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.tokens import Tokens
from deskgate_ui.cli import remote
from deskgate_ui.cli.output import print_json, print_table
from deskgate_ui.cli.running import folder_row
from deskgate_ui.instance import locations_to_edit


def folder_add(options: Namespace) -> None:
    name = _editor().add_folder(options.path, options.name, options.read, options.write)
    folder = _config().folders[name]
    _put_in_force(
        f'Exposed {folder.path} as "{name}" (read: {folder.read}, write: {folder.write}).'
    )


def folder_remove(options: Namespace) -> None:
    path = os.path.abspath(os.path.expanduser(options.name))
    folders = _config().folders
    by_path = (name for name, folder in folders.items() if folder.path == path)
    name = options.name if options.name in folders else next(by_path, options.name)
    _editor().remove_folder(name)
    if around := folder_around(_config(), folders[name].path):
        _put_in_force(f'Removed "{name}". It is still exposed as a part of "{around}".')
    else:
        _put_in_force(f'"{name}" is no longer exposed.')


def folder_list(options: Namespace) -> None:
    folders = _named(_config().folders)
    if options.json:
        print_json(folders)
    else:
        print_table(map(folder_row, folders))


def server_add(options: Namespace) -> None:
    # Otherwise a secret given here by mistake would be written to the config.
    if options.token and options.token not in asyncio.run(Tokens(_locations()).names()):
        raise DeskgateError("--token takes a stored name. First run `deskgate token set NAME`.")
    server = Server(
        url=options.url or DEFAULT_SERVER_URL,
        token=options.token,
        ca_file=options.ca_file and os.path.abspath(os.path.expanduser(options.ca_file)),
        allow_plaintext=options.allow_plaintext,
        allow_other_user=options.allow_other_user,
    )
    _editor().add_server(options.name, server)
    _put_in_force(
        f'Added "{options.name}" at {server.url}. '
        f"Everyone who can reach that server can call Deskgate, as mdp:{options.name}."
    )


def server_remove(options: Namespace) -> None:
    _editor().remove_server(options.name)
    _put_in_force(f'Removed "{options.name}".')


def server_list(options: Namespace) -> None:
    servers = _named(_config().servers)
    if options.json:
        print_json(servers)
    else:
        print_table(
            [each["name"], each["url"], f"token: {each['token']}" if each["token"] else ""]
            for each in servers
        )


@functools.cache
def _locations() -> Locations:
    return locations_to_edit()


def _editor() -> ConfigEditor:
    return ConfigEditor(_locations())


def _config() -> Config:
    return load.load(_locations().config_file)


def _named(sections: dict[str, Any]) -> list[dict[str, Any]]:
    return [{"name": name, **msgspec.structs.asdict(each)} for name, each in sections.items()]


def _put_in_force(report: str) -> None:
    # The watcher would get there too, but a script's next command might come first.
    remote.tell_if_running("reload")
    print(report)
