"""The tokens that open the hub's port. Only their digests are kept, so no keyring is needed."""

import builtins
import hashlib
import hmac
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from deskgate import storage
from deskgate.locations import Locations
from deskgate.tokens import NameIsTaken, TokenError, Tokens, UnknownToken, check_name, lock_on_names

MOST_TOKENS = 1000

# With its prefix a token can be recognised, by us and by secret scanners, and is never a name.
_PREFIX = "dghub_"
_SHAPE = re.compile(_PREFIX.encode() + rb"[\w-]{43}")


class HubToken(msgspec.Struct, frozen=True):
    name: str
    may_call: bool  # every token may offer capabilities
    created: float  # as time.time()
    digest: str

    @property
    def caller(self) -> str:
        return f"token:{self.name}"


class _Versioned(msgspec.Struct):
    version: int


class _Store(_Versioned):
    tokens: list[HubToken]


class HubTokens:
    """`create`, `remove` and `list` block. Follow a change with `Service.token_changed`."""

    def __init__(self, locations: Locations) -> None:
        self._locations = locations
        self._file = locations.data / "hub-tokens.json"
        self.in_force: tuple[HubToken, ...] = ()  # as of the last `load` or change
        self._honoured: set[HubToken] = set()

    def create(self, name: str, may_call: bool) -> str:
        """The new token, which cannot be had again."""
        check_name(name)
        token = _PREFIX + secrets.token_urlsafe(32)
        with self._editing() as tokens:
            if any(each.name == name for each in tokens):
                raise NameIsTaken(name, "a token of the hub")
            if name in Tokens(self._locations).read_names():
                raise NameIsTaken(name, "a secret in the keyring")
            if len(tokens) >= MOST_TOKENS:
                raise TokenError(f"The hub has {MOST_TOKENS} tokens, its limit. Remove one first.")
            tokens.append(HubToken(name, may_call, time.time(), _digest(token.encode())))
        return token

    def remove(self, name: str) -> None:
        with self._editing() as tokens:
            if all(each.name != name for each in tokens):
                raise UnknownToken(name)
            tokens[:] = [each for each in tokens if each.name != name]

    def list(self) -> builtins.list[HubToken]:
        try:
            content = self._file.read_bytes()
            if msgspec.json.decode(content, type=_Versioned).version != 1:
                raise TokenError(f"A newer Deskgate wrote {self._file}. Upgrade to use it.")
            return msgspec.json.decode(content, type=_Store).tokens
        except FileNotFoundError:
            return []
        except (OSError, ValueError) as error:
            raise TokenError(
                f"{self._file} cannot be read ({error}). Delete it, and create the tokens again."
            ) from None

    def load(self) -> None:
        """Put the file's tokens in force, or none if it cannot be read."""
        try:
            self._put_in_force(self.list())
        except TokenError:
            self.in_force = ()
            raise

    def take_revoked(self) -> set[HubToken]:
        """Those that have gone out of force since this was last asked."""
        revoked = self._honoured.difference(self.in_force)
        self._honoured -= revoked
        return revoked

    def find(self, token: str) -> HubToken | None:
        """The time this takes says nothing about how close `token` is to a real one."""
        digest = _digest(token.encode(errors="replace"))
        found = [each for each in self.in_force if hmac.compare_digest(each.digest, digest)]
        return found[0] if found else None

    def appear_in(self, content: bytes) -> bool:
        digests = set(map(_digest, _SHAPE.findall(content)))
        return bool(digests) and any(each.digest in digests for each in self.in_force)

    @contextmanager
    def _editing(self) -> Iterator[builtins.list[HubToken]]:
        with lock_on_names(self._locations):
            tokens = self.list()
            yield tokens
            tokens.sort(key=lambda each: each.name)
            storage.save(self._file, msgspec.json.encode(_Store(1, tokens)))
            self._put_in_force(tokens)

    def _put_in_force(self, tokens: builtins.list[HubToken]) -> None:
        self._honoured.update(tokens)
        self.in_force = tuple(tokens)


def without_tokens(text: str) -> str:
    """Nor any part of one, as the text may have been cut."""
    return re.sub(_PREFIX + r"[\w-]*", "…", text)


def _digest(token: bytes) -> str:
    # A token is 256 random bits, so a slow or salted hash would add nothing.
    return hashlib.sha256(token).hexdigest()


def token_names(locations: Locations) -> list[str]:
    """Of the keyring's secrets and the hub's tokens, which share one namespace. Blocking."""
    return [*Tokens(locations).read_names(), *(each.name for each in HubTokens(locations).list())]
