"""What the Mounts page asks of the service. All of it runs on the service's loop."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from deskgate.config.model import Mount
from deskgate.config.mounts import keyring_names, keyring_names_in_use
from deskgate.hub.access import token_names
from deskgate.service import Service
from deskgate.tokens import Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts import login
from deskgate_capabilities.mounts.extension import Mounts
from deskgate_installers import mount_import
from deskgate_installers.mount_import import Entry, ImportPlan
from deskgate_installers.mount_import.moving import TokenNames


async def add_mount(service: Service, name: str, mount: Mount, marked: Collection[str]) -> None:
    await add_entries(service, [await _entry(service, name, mount, marked)])


async def change_mount(service: Service, name: str, mount: Mount, marked: Collection[str]) -> None:
    async def change(mounts: dict[str, Mount]) -> None:
        await service.edit_config(lambda editor: editor.change_mount_server(name, mounts[name]))

    entry = await _entry(service, name, mount, marked)
    await mount_import.apply([entry], change, Tokens(service.locations))


async def _entry(service: Service, name: str, mount: Mount, marked: Collection[str]) -> Entry:
    """The variables or headers in `marked` go to the keyring, as does what looks like a secret."""
    taken = await in_worker(token_names, service.locations)
    names, secrets = TokenNames(taken), {}
    values = dict(mount.headers or mount.env)
    for key in marked:
        secrets[token := names.take(name, key)] = values[key]
        values[key] = f"${{keyring:{token}}}"
    mount = msgspec.structs.replace(mount, **{"headers" if mount.url else "env": values})
    entry = await in_worker(mount_import.new_entry, name, mount, service.config, [*taken, *secrets])
    return replace(entry, secrets=secrets | entry.secrets)


async def plan_import(service: Service, file: Path) -> ImportPlan:
    taken = await in_worker(token_names, service.locations)
    return await in_worker(mount_import.plan, file, service.config, taken)


async def add_entries(service: Service, entries: Sequence[Entry]) -> None:
    async def add(mounts: dict[str, Mount]) -> None:
        await service.edit_config(lambda editor: editor.add_mounts(mounts))

    await mount_import.apply(entries, add, Tokens(service.locations))


async def remove_mount(service: Service, name: str, with_secrets: bool) -> None:
    """A secret that another mount or a server names stays in any case."""
    mount, tokens = service.config.mounts.get(name, Mount()), Tokens(service.locations)
    await service.edit_config(lambda editor: editor.remove_mount(name))
    await login.sign_out(name, mount, service.locations, tokens)
    if with_secrets:
        used = keyring_names_in_use(service.config)
        for each in keyring_names(mount).intersection(await tokens.names()) - used:
            await service.remove_token(each)


async def sign_out(service: Service, name: str) -> None:
    mount = service.config.mounts.get(name, Mount())
    await login.sign_out(name, mount, service.locations, Tokens(service.locations))
    service.extension(Mounts).retry(name)
