"""Where a mount's login is kept: in a file, encrypted with a key that only the keyring has.

Tokens can outgrow a keyring entry, and a keyring cannot give two processes the atomic swap that a
single-use refresh token needs.
"""

import hashlib
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from filelock import AsyncFileLock

from deskgate import storage
from deskgate.config.model import LOGINS_KEY
from deskgate.locations import Locations
from deskgate.tokens import MissingToken, Tokens
from deskgate.workers import in_worker
from deskgate_capabilities.mounts.trust import Trust

_KEY_BYTES = 32


def logins_of(locations: Locations, name: str) -> Path:
    """A folder for each URL that the mount has had. Another format would not be under `v1`."""
    return locations.data / "logins" / "v1" / _digest(name)


def has_login(locations: Locations, name: str) -> bool:
    return any(logins_of(locations, name).glob("*/signed-in"))


class StoredLogin:
    def __init__(self, locations: Locations, name: str, url: str, trust: Trust) -> None:
        self.name, self.url, self.trust = name, url, trust
        self.folder = logins_of(locations, name) / _digest(url)
        self._locations = locations
        self._mark = self.folder / "signed-in"  # without it, the keyring is left alone
        self._scopes = self.folder / "wanted-scopes"

    async def key_if_signed_in(self, tokens: Tokens) -> str | None:
        return await _key(tokens) if await in_worker(self._mark.exists) else None

    async def key_to_sign_in(self, tokens: Tokens) -> str:
        await in_worker(self._create)
        # Two first logins at once must end up with the same key.
        async with AsyncFileLock(self._locations.run / "logins.lock", mode=0o600):
            tokens.note_changed(LOGINS_KEY)
            if (key := await _key(tokens)) is None:
                key = secrets.token_hex(_KEY_BYTES)
                await tokens.set(LOGINS_KEY, key)
        return key

    def mark_signed_in(self) -> None:
        storage.save(self._mark, b"")
        for folder in self.folder.parent.iterdir():
            if folder != self.folder:
                shutil.rmtree(folder, ignore_errors=True)

    def note_wanted_scopes(self, scopes: str) -> None:
        """A server may name them only when it refuses a call, which a login does not make."""
        with suppress(OSError):  # the person must still hear that a login is needed
            self._create()
            storage.save(self._scopes, scopes.encode())

    def take_wanted_scopes(self) -> str:
        """Once only, so that a scope which cannot be granted does not fail every login."""
        try:
            scopes = self._scopes.read_text("utf-8", "replace")
        except FileNotFoundError:
            return ""
        self._scopes.unlink(missing_ok=True)
        return scopes

    def _create(self) -> None:
        self._locations.create()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)


async def _key(tokens: Tokens) -> str | None:
    """None if it was removed or typed over, which ends every login."""
    try:
        key = await tokens.get(LOGINS_KEY)
    except MissingToken:
        return None
    return key if len(key) >= _KEY_BYTES else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]
