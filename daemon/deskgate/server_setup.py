"""Adds, changes and removes a server together with the token that was stored for it."""

import re

from deskgate.config.meaning import resolve
from deskgate.config.model import Config, Server
from deskgate.config.mounts import keyring_names_in_use
from deskgate.config.problems import ConfigError
from deskgate.errors import DeskgateError
from deskgate.service import Service
from deskgate.text import free_name

_OWN_TOKEN = "server-"


async def add_server(service: Service, name: str, url: str, token: str) -> None:
    _check(name, Server(url=url))
    token_name = await _store(service, name, token)
    server = Server(url=url, token=token_name)
    try:
        await service.edit_config(lambda editor: editor.add_server(name, server))
    finally:
        await _drop_if_unused(service, token_name)


async def change_server(service: Service, name: str, url: str, token: str) -> None:
    """With no new token the old one stays, unless that would send it to another address."""
    if (old := service.config.servers.get(name)) is None:
        raise DeskgateError(f'The server "{name}" has been removed meanwhile.')
    _check(name, Server(url=url, allow_plaintext=old.allow_plaintext))
    token_name = await _store(service, name, token) or (old.token if url == old.url else None)
    try:
        await service.edit_config(lambda editor: editor.update_server(name, url, token_name))
    finally:
        await _drop_if_unused(service, token_name)
    await _drop_if_unused(service, old.token)


async def remove_server(service: Service, name: str) -> None:
    server = service.config.servers.get(name)
    await service.edit_config(lambda editor: editor.remove_server(name))
    await _drop_if_unused(service, server.token if server else None)


def _check(name: str, server: Server) -> None:
    """Before the keyring is asked, which may want its password."""
    try:
        resolve(Config(servers={name: server}))
    except ConfigError as error:
        raise DeskgateError(f"Nothing was changed: {error.message}") from None


async def _store(service: Service, server_name: str, token: str) -> str | None:
    """Before the config names it, or an old token of that name could go to the new address."""
    if not token:
        return None
    stem = _OWN_TOKEN + re.sub(r"\W+", "-", server_name)[:21]
    name = free_name(stem, keyring_names_in_use(service.config))
    await service.set_token(name, token)
    return name


async def _drop_if_unused(service: Service, token_name: str | None) -> None:
    """A token that the person named themselves is theirs to remove."""
    is_own = token_name is not None and token_name.startswith(_OWN_TOKEN)
    if token_name and is_own and token_name not in keyring_names_in_use(service.config):
        await service.remove_token(token_name)
