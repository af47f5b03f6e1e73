"""Secrets, kept in the OS keyring and nowhere else."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

import msgspec
from filelock import FileLock

from deskgate import storage
from deskgate.config.model import TOKEN_NAME
from deskgate.errors import DeskgateError
from deskgate.locations import Locations
from deskgate.workers import in_worker

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

READ_SECONDS: float = 3
WRITE_SECONDS: float = 60  # the person may be typing the keyring's password


class TokenError(DeskgateError):
    pass


class KeyringIsLocked(TokenError):
    def __init__(self) -> None:
        super().__init__("The keyring is locked. Unlock it.")


class MissingToken(TokenError):
    def __init__(self, name: str) -> None:
        super().__init__(f'The keyring has no token "{name}". Run `deskgate token set {name}`.')


class UnknownToken(TokenError):
    def __init__(self, name: str) -> None:
        super().__init__(f'There is no token "{name}". See `deskgate token list`.')


class NameIsTaken(TokenError):
    def __init__(self, name: str, holder: str) -> None:
        super().__init__(
            f'"{name}" is already {holder}. '
            f"Choose another name, or first run `deskgate token remove {name}`."
        )


def check_name(name: str) -> None:
    if not TOKEN_NAME.fullmatch(name):
        raise TokenError("A token's name is up to 32 letters, digits, dots, - and _.")


def lock_on_names(locations: Locations) -> FileLock:
    """Held to add or remove a name, which the keyring's secrets and the hub's tokens share."""
    locations.create()
    return FileLock(locations.run / "tokens.lock", mode=0o600)


class _Index(msgspec.Struct):
    """Keyrings cannot list their entries."""

    version: int
    names: list[str]


class Tokens:
    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._service = f"deskgate{locations.suffix}"
        self._index_file = locations.data / "tokens.json"
        self._reads: dict[str, Future[str | None]] = {}
        self._unlock_refused = False

    async def get(self, name: str) -> str:
        # An earlier read may still be stuck on a password dialog. Join it, or each retry would
        # add a dialog and a thread.
        if name not in self._reads:
            self._reads[name] = self._start(
                lambda keyring: keyring.get_password(self._service, name), may_unlock=False
            )
        read = self._reads[name]
        try:
            token = await _within(READ_SECONDS, read)
        finally:
            if read.done() and self._reads.get(name) is read:
                del self._reads[name]
        if token is None:
            raise MissingToken(name)
        return token

    async def get_without_dialog(self, name: str) -> str:
        def read(_: "KeyringBackend") -> str | None:
            from deskgate.system import keyrings

            return keyrings.read_without_dialog(self._service, name)

        if (token := await _within(READ_SECONDS, self._start(read))) is None:
            raise MissingToken(name)
        return token

    async def set(self, name: str, token: str) -> None:
        from deskgate.hub.access import HubTokens  # which builds on this module

        check_name(name)
        if not token:
            raise TokenError("The token is empty. Nothing was stored.")
        if not token.isprintable():
            raise TokenError("The token holds a line break or control character. Paste it again.")

        def store(keyring: "KeyringBackend") -> None:
            with self._editing_index() as names:
                if any(each.name == name for each in HubTokens(self._locations).list()):
                    raise NameIsTaken(name, "a token of the hub")
                keyring.set_password(self._service, name, token)
                names.append(name)

        await _within(WRITE_SECONDS, self._start(store))

    async def remove(self, name: str) -> None:
        def delete(keyring: "KeyringBackend") -> None:
            with self._editing_index() as names:
                if keyring.get_password(self._service, name) is not None:
                    keyring.delete_password(self._service, name)
                elif name not in names:
                    raise UnknownToken(name)
                with suppress(ValueError):
                    names.remove(name)

        await _within(WRITE_SECONDS, self._start(delete))

    def note_changed(self, name: str) -> None:
        """A read that began before the change would bring the old token."""
        self._reads.pop(name, None)

    async def names(self) -> list[str]:
        return await in_worker(self.read_names)

    def _start(self, use: Callable[["KeyringBackend"], T], may_unlock: bool = True) -> Future[T]:
        """On a daemon thread, since a keyring can block for ever and the app must still quit."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(self._use_keyring(use, may_unlock))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, name="deskgate-keyring", daemon=True).start()
        return future

    def _use_keyring(self, use: Callable[["KeyringBackend"], T], may_unlock: bool) -> T:
        # Imported here: it is slow, and most people store no token.
        from keyring.errors import KeyringLocked

        from deskgate.system import keyrings

        try:
            # Once the person has dismissed the password dialog, retries must not bring it back.
            if self._unlock_refused and not may_unlock and keyrings.is_still_locked():
                raise KeyringLocked
            result = use(keyrings.system_keyring())
        except KeyringLocked:
            self._unlock_refused = True
            raise KeyringIsLocked from None
        except TokenError:
            raise
        except Exception as error:  # each backend has its own, undocumented set
            cause = f"{type(error).__name__}: {error}".rstrip(". ")
            raise TokenError(f"The keyring is not available ({cause}). {keyrings.REMEDY}") from None
        self._unlock_refused = False
        return result

    @contextmanager
    def _editing_index(self) -> Iterator[list[str]]:
        with lock_on_names(self._locations):
            names = self.read_names()
            yield names
            storage.save(self._index_file, msgspec.json.encode(_Index(1, sorted(set(names)))))

    def read_names(self) -> list[str]:
        try:
            index = msgspec.json.decode(self._index_file.read_bytes(), type=_Index)
        except FileNotFoundError:
            return []
        except (OSError, msgspec.DecodeError) as error:
            message = (
                f"{self._index_file} cannot be read ({error}). It holds only names: delete it."
            )
            raise TokenError(message) from None
        if index.version != 1:
            raise TokenError(f"A newer Deskgate wrote {self._index_file}. Upgrade to use it.")
        return index.names


async def _within(seconds: float, future: Future[T]) -> T:
    waiter = asyncio.wrap_future(future)
    waiter.add_done_callback(lambda done: done.exception())  # it may fail after the deadline
    await asyncio.wait([waiter], timeout=seconds)
    if not waiter.done():
        raise TokenError("The keyring is not answering. If it asks for its password, unlock it.")
    return waiter.result()
