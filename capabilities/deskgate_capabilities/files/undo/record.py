"""One change: what the journal says about it, and what it is made from."""

import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

import msgspec

# preparing: nothing of the person's has changed. ready: the steps are being taken.
# made: what was too large to keep is being removed. expired: its kept data is being removed.
State = Literal["preparing", "ready", "made", "done", "expired"]


class Step(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One thing done to one path. A change is one step, or a removal and a step that follows it."""

    kind: Literal["add", "remove", "move", "rewrite"]
    path: str
    origin: str = ""  # where a moved entry comes from, or a kept one that is added back
    # The entries below `path` to remove or add, each starting with "/", if not the whole of it.
    parts: list[str] = []
    offset: int = 0  # a rewrite replaces the bytes from here on
    in_place: bool = False  # a rewrite that could not be a rename
    fingerprint: str = ""  # of what an add or a rewrite left, which tells undo of later work


@dataclass
class Material:
    """What the journal need not know."""

    content: Iterable[bytes] = ()  # of a rewrite
    appending: bool = False
    replaces: str | None = None  # the version that a rewrite was worked out from
    build: Callable[[str], None] | None = None  # makes what is added, at the path it is given


class Change(msgspec.Struct, kw_only=True):
    caller: str
    summary: str
    steps: list[Step]
    id: str = msgspec.field(default_factory=lambda: "c" + secrets.token_hex(5))
    time: float = msgspec.field(default_factory=time.time)
    state: State = "preparing"
    parents: list[str] = []  # the directories made on the way, outermost first
    size: int = 0  # of what is kept
    undoable: bool = True
    undoes: str | None = None
    takes_back: bool = False  # true of an undo, and false again of the undo of that
    undone_by: str | None = None

    @property
    def paths(self) -> list[str]:
        """Those of the person's that it touches."""
        origins = [step.origin for step in self.steps if step.kind == "move"]
        return list(dict.fromkeys([*origins, *(step.path for step in self.steps)]))
