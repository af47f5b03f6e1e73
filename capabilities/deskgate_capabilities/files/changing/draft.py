"""What every change goes through: work it out, show it, check it again under a lock, make it."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from deskgate.config.model import Action
from deskgate.errors import CallError
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Plan, Preview, Result
from deskgate.gate.settings import denial
from deskgate_capabilities.files.guard import Guard, Place
from deskgate_capabilities.files.hooks import touches_a_hook
from deskgate_capabilities.files.lookalike import ambiguous, lookalikes, real_name
from deskgate_capabilities.files.mount_files import touches_a_mount_file
from deskgate_capabilities.files.opening import explaining, status_of, version_of
from deskgate_capabilities.files.undo.record import Change, Material, Step
from deskgate_capabilities.files.undo.store import UndoStore
from deskgate_capabilities.files.undo.trees import remove_if_empty


@dataclass
class Work:
    steps: list[Step]  # none if there is nothing to do
    preview: Callable[[], Preview]
    material: Material = field(default_factory=Material)
    result: Callable[[], Result] = dict  # its own fields, asked for once the change is made
    undoing: Change | None = None
    vacated: list[str] = field(default_factory=list)  # directories to remove if they end up empty


class Draft:
    """Collects a change's effects, and the state of the disk that they were worked out from.

    Say what a change needs before looking at the disk: from then on an error is kept from the
    caller until it may read those places.
    """

    def __init__(self, guard: Guard, store: UndoStore) -> None:
        self.guard = guard
        self.store = store
        self.summary = ""
        self.effects: dict[Effect, None] = {}
        self.places: dict[str, Place] = {}
        self.versions: dict[str, str | None] = {}  # by path; None if nothing is there
        self.other_state: list[object] = []  # which only working it out again can check
        self.fields: Result = {}
        self.kept_size = 0
        self.undoable = True

    def existing(self, given: str, *, follow_last: bool = True) -> Place:
        """The place that a caller means by a path that should exist."""
        named = self.guard.resolve(given, follow_last=follow_last)
        near = lookalikes(self.guard, named, follow_last=follow_last)
        if len(near) > 1:
            self.summary = f"look for {named.label}"
            for place in near:
                self.need(place, "files.read")
            raise ambiguous(named, near)
        if near:
            self.fields |= real_name(near[0])
        return near[0] if near else named

    def need(self, place: Place, *actions: Action) -> None:
        self.places[place.path] = place
        if "files.write" in actions:
            place.runs_by_itself |= touches_a_hook(place.path)
            place.runs_by_itself |= touches_a_mount_file(place.path, self.guard.context.config)
        for action in actions:
            self.add(place.effect(action, tree=place.is_directory))

    def add(self, effect: Effect) -> None:
        self.effects[effect] = None
        if (verdict := self.guard.context.decide(effect)).decision == "deny":
            raise denial(verdict)

    def status(self, place: Place) -> os.stat_result | None:
        with explaining(place.label):
            status = status_of(place.path)
        self.versions[place.path] = status and version_of(status)
        return status

    @property
    def state(self) -> object:
        return self.versions, self.other_state

    def is_surely_current(self) -> bool:
        with suppress(OSError):
            now = {path: (at := status_of(path)) and version_of(at) for path in self.versions}
            return now == self.versions and not self.other_state
        return False

    def keep(self, place: Place, size: int) -> None:
        """Notes how much of `place` undo needs."""
        self.kept_size += size
        if not self.store.can_keep(self.kept_size):
            self.undoable = False
            self.add(place.effect("files.write", tree=place.is_directory, risk="no_undo"))

    def check_not_fixed(self, place: Place) -> None:
        if self.guard.is_fixed(place):
            raise CallError(
                "denied",
                f"{place.label} is, holds or leads to an exposed folder or something protected, "
                "so it has to stay where it is. Change what is in it instead.",
            )


def plan_change(guard: Guard, store: UndoStore, work_out: Callable[[Draft], Work]) -> Plan:
    draft, work = _attempt(guard, store, work_out)
    effects = tuple(draft.effects)
    if isinstance(work, CallError):
        if not effects:
            raise work
        reads = (
            each.effect("files.read", tree=each.is_directory) for each in draft.places.values()
        )
        return Plan.failing(draft.summary, effects, work, tuple(reads))
    was_shown = False

    def preview() -> Preview:
        nonlocal was_shown
        was_shown = True
        with explaining(_subject(draft)):
            return work.preview()

    def run() -> Result:
        with store.holding(list(draft.places)):
            # Another change may have come first. Unless a person saw this one, it builds on that.
            fresh, fresh_work = (
                (draft, work) if draft.is_surely_current() else _attempt(guard, store, work_out)
            )
            is_as_allowed = fresh.effects.keys() <= draft.effects.keys()
            if not is_as_allowed or (was_shown and fresh.state != draft.state):
                message = f"{_subject(draft)} changed during the call. Look at it, then try again."
                raise CallError("conflict", message)
            if isinstance(fresh_work, CallError):
                raise fresh_work
            with explaining(_subject(draft)):
                return _make(fresh, fresh_work)

    return Plan(draft.summary, effects, run, preview, target=draft.state)


def _attempt(
    guard: Guard, store: UndoStore, work_out: Callable[[Draft], Work]
) -> tuple[Draft, Work | CallError]:
    draft = Draft(guard, store)
    try:
        return draft, work_out(draft)
    except CallError as error:
        return draft, error


def _make(draft: Draft, work: Work) -> Result:
    if not work.steps:
        return {"change": None, **draft.fields, **work.result()}
    change = Change(
        caller=draft.guard.context.caller,
        summary=draft.summary,
        steps=work.steps,
        parents=[path for step in work.steps for path in _missing_parents(step.path)],
        size=draft.kept_size,
        undoable=draft.undoable,
    )
    if work.undoing:
        change.undoes, change.takes_back = work.undoing.id, not work.undoing.takes_back
    work.material.replaces = draft.versions[work.steps[-1].path]
    draft.store.make(change, work.material)
    remove_if_empty(work.vacated)
    return {"change": change.id, **draft.fields, **work.result()}


def _missing_parents(path: str) -> list[str]:
    missing: list[str] = []
    while not os.path.lexists(parent := os.path.dirname(path)) and parent != path:
        missing.insert(0, path := parent)
    return missing


def _subject(draft: Draft) -> str:
    return " or ".join(place.label for place in draft.places.values())
