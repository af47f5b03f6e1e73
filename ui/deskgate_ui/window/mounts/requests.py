"""What the Mounts page asks of the service. All of it runs on the service's loop."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from deskgate.config.edit import ConfigEditor
from deskgate.config.model import Mount
from deskgate.service import Service
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.extension import Mounts
from deskgate_capabilities.mounts.variables import keyring_names
from deskgate_installers import mount_import
from deskgate_installers.mount_import import Entry, ImportPlan
from deskgate_installers.mount_import.moving import TokenNames
from deskgate_ui.cli.mounts import _forget, _token_names


async def add_mount(service: Service, name: str, mount: Mount, marked: Collection[str]) -> None:
    """The variables or headers in `marked` go to the keyring, as does what looks like a secret."""
    taken = await in_worker(_token_names, service.locations)
    names, secrets = TokenNames(taken), {}
    values = dict(mount.headers or mount.env)
    for key in marked:
        secrets[token := names.take(name, key)] = values[key]
        values[key] = f"${{keyring:{token}}}"
    mount = msgspec.structs.replace(mount, **{"headers" if mount.url else "env": values})
    entry = await in_worker(mount_import.new_entry, name, mount, service.config, [*taken, *secrets])
    await add_entries(service, [replace(entry, secrets=secrets | entry.secrets)])


async def plan_import(service: Service, file: Path) -> ImportPlan:
    taken = await in_worker(_token_names, service.locations)
    return await in_worker(mount_import.plan, file, service.config, taken)


async def add_entries(service: Service, entries: Sequence[Entry]) -> None:
    await mount_import.apply(entries, _OwnEdits(service), Tokens(service.locations))


async def remove_mount(service: Service, name: str, with_secrets: bool) -> None:
    """A secret that another mount or a server names stays in any case."""
    mount, tokens = service.config.mounts.get(name, Mount()), Tokens(service.locations)
    await service.edit_config(lambda editor: editor.remove_mount(name))
    await _forget(name, mount, service.locations)
    if with_secrets:
        used = {each.token for each in service.config.servers.values()}
        used = used.union(*map(keyring_names, service.config.mounts.values()))
        for each in keyring_names(mount).intersection(await tokens.names()) - used:
            await service.remove_token(each)


async def sign_out(service: Service, name: str) -> None:
    await _forget(name, service.config.mounts.get(name, Mount()), service.locations)
    service.extension(Mounts).retry(name)


class _OwnEdits(ConfigEditor):
    """Goes through the service, which would otherwise warn of an edit from outside."""

    def __init__(self, service: Service) -> None:
        super().__init__(service.locations)
        self._service = service
        self._loop = asyncio.get_running_loop()

    def add_mounts(self, mounts: Mapping[str, Mount]) -> None:
        editing = self._service.edit_config(lambda editor: editor.add_mounts(mounts))
        asyncio.run_coroutine_threadsafe(editing, self._loop).result()
