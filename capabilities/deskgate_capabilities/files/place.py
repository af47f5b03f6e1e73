"""A real path with what the settings say about it, worked out one name at a time."""

import functools
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from deskgate.config.model import DECISIONS, Action, Decision
from deskgate.gate.effects import Effect, Risk
from deskgate.gate.endpoint import Context
from deskgate_capabilities.files.home import Home
from deskgate_capabilities.files.names import folded, folded_path, shown
from deskgate_capabilities.files.patterns import Level, compile_patterns
from deskgate_capabilities.files.roots import Root
from deskgate_capabilities.files.sensitive import RUNS_BY_ITSELF, SECRETS


class Landmarks:
    """The single paths, as opposed to patterns, at which the answer changes."""

    def __init__(self, context: Context, roots: Sequence[Root], home: Home) -> None:
        self.context = context
        self.home = home
        self._roots: dict[str, list[tuple[str, Root]]] = {}
        for root in roots:
            real = root.route().real
            self._roots.setdefault(folded_path(real), []).append((real, root))
        rules = context.config.rules
        ruled = [folded_path(at) for rule in rules for at in (rule.path, rule.resolved_path) if at]
        self.names = home.names.union(map(os.path.basename, (*self._roots, *ruled)))

    def roots_at(self, path: str) -> tuple[Root, ...]:
        near = self._roots.get(folded_path(path), ())
        return tuple(root for real, root in near if real == path or _is_same(real, path))


@dataclass(slots=True)
class Place:
    landmarks: Landmarks
    path: str  # absolute, with no link before its last name
    is_directory: bool
    roots: tuple[Root, ...]  # the innermost exposed folder, under each name that leads to it
    inside: str
    hidden: bool
    runs_by_itself: bool
    _closed: bool  # Deskgate's own, which nothing reveals
    _secret: bool  # on the built-in list, or below something that is
    _secrets: Level
    _running: Level
    _hiding: tuple[Level, ...]  # the `hide` patterns of each of `roots`

    @classmethod
    def top(cls, path: str, landmarks: Landmarks) -> "Place":
        """The root of the file system, or of a drive."""
        place = cls(
            landmarks, path, is_directory=True, roots=(), inside="", hidden=False,
            runs_by_itself=False, _closed=False, _secret=False, _secrets=SECRETS.level,
            _running=RUNS_BY_ITSELF.level, _hiding=(),
        )  # fmt: skip
        place._apply_landmarks()
        return place

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def folder(self) -> str:
        return self.roots[0].name

    @property
    def label(self) -> str:
        """For a person or an agent to read. It is also a path that `Guard.resolve` takes."""
        return shown(f"{self.folder}/{self.inside}") if self.inside else self.folder

    def effect(self, action: Action, *, tree: bool = False, risk: Risk | None = None) -> Effect:
        """A write to what runs by itself carries that risk unless another is given."""
        if action == "files.write" and self.runs_by_itself:
            risk = risk or "runs_by_itself"
        path, inside = shown(self.path), shown(self.inside)
        effects = [Effect(action, root.name, path, inside, tree, risk=risk) for root in self.roots]
        if len(effects) == 1:
            return effects[0]
        decide = self.landmarks.context.decide
        return max(effects, key=lambda effect: DECISIONS.index(decide(effect).decision))

    def decision(self, action: Action) -> Decision:
        return self.landmarks.context.decide(self.effect(action)).decision

    def notable(self, names: Collection[str]) -> set[str]:
        """Those of this directory's `names` for which any answer may differ from its own."""
        if self._secret:
            return set(names)
        keys = [name.lower().rstrip(". ") if name.isascii() else folded(name) for name in names]
        found = self.landmarks.names.intersection(keys)
        for level in (self._secrets, self._running, *self._hiding):
            found |= level.candidates(keys)
        if not found:
            return found
        return {name for name, key in zip(names, keys, strict=True) if key in found}

    def child(self, name: str, is_directory: bool) -> "Place":
        """An entry of this directory. A link counts as itself, and is not a directory."""
        key = folded(name)
        listed, runs, secrets, running = _built_in(self._secrets, self._running, key, is_directory)
        verdicts = [level.matches(key, is_directory) for level in self._hiding]
        revealed = bool(verdicts) and all(verdict is False for verdict in verdicts)
        secret = (self._secret or listed) and not revealed
        child = Place(
            self.landmarks,
            os.path.join(self.path, name),
            is_directory,
            self.roots,
            f"{self.inside}/{name}" if self.inside else name,
            self.hidden or secret or any(verdicts),
            self.runs_by_itself or runs,
            self._closed,
            secret,
            secrets,
            running,
            tuple(level.enter(key) for level in self._hiding),
        )
        if key in self.landmarks.names:
            child._apply_landmarks(revealed)
        return child

    def _apply_landmarks(self, revealed: bool = False) -> None:
        landmarks, key = self.landmarks, folded_path(self.path)
        self._closed |= key in landmarks.home.closed
        self._secret |= key in landmarks.home.secret and not revealed
        self.runs_by_itself |= key in landmarks.home.running
        self.hidden |= self._closed or self._secret
        if roots := landmarks.roots_at(self.path):
            folders = landmarks.context.config.folders
            self.roots, self.inside, self.hidden = roots, "", self._closed
            self._hiding = tuple(_hiding(folders[root.name].hide) for root in roots)


@functools.lru_cache(maxsize=4096)  # every call asks about the same way to its folder
def _built_in(
    secrets: Level, running: Level, key: str, is_directory: bool
) -> tuple[bool, bool, Level, Level]:
    """Whether a name is on each of the built-in lists, and their levels below it."""
    # A link or file named .git, say, can point to a directory with hooks of its own.
    runs = running.matches(key, is_directory) or (not is_directory and running.leads_to_match(key))
    return bool(secrets.matches(key, is_directory)), runs, secrets.enter(key), running.enter(key)


@functools.lru_cache(maxsize=64)
def _hiding(patterns: tuple[str, ...]) -> Level:
    return compile_patterns(patterns, fold=True)


def _is_same(one: str, other: str) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False
