"""POST /files/undo: a change like any other, whose steps reverse those of an earlier one."""

import os
from collections.abc import Callable
from typing import Annotated

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.endpoint import Preview
from deskgate.text import shortened
from deskgate_capabilities.files.changing.content import check_rewritable, content_preview
from deskgate_capabilities.files.changing.draft import Draft, Work
from deskgate_capabilities.files.changing.entries import survey_move, survey_removal
from deskgate_capabilities.files.changing.survey import Survey
from deskgate_capabilities.files.guard import Place
from deskgate_capabilities.files.names import folded_path, shown
from deskgate_capabilities.files.opening import explaining, status_of
from deskgate_capabilities.files.undo.fingerprints import fingerprint
from deskgate_capabilities.files.undo.moving import is_respelling
from deskgate_capabilities.files.undo.record import Change, Material, Step
from deskgate_capabilities.files.undo.trees import content_of, holders_of

_THE_PERSON = "cli"

Reversal = tuple[Step, Callable[[], Preview]]


class UndoArguments(Arguments, frozen=True, kw_only=True):
    change: Annotated[str, about("From a change's result. Default: your latest.")] | None = None


def work_out_undo(draft: Draft, arguments: UndoArguments) -> Work:
    change = _chosen(draft, arguments.change)
    kept = draft.store.kept_path(change)
    # What is missing at a path now will be whatever comes back there.
    moved = [step.path for step in change.steps if step.kind == "move"]
    directory = any(map(_is_directory, [kept, *moved]))
    places = {path: _place(draft, path, directory) for path in change.paths}
    original = change.summary.removeprefix("undo: ").removeprefix("redo: ")
    draft.summary = f"{'redo' if change.takes_back else 'undo'}: {original}"
    draft.other_state.append(change.id)
    draft.fields |= {"undone": change.id, "summary": draft.summary}
    for place in places.values():
        draft.need(place, "files.write")
    reversals: list[Reversal] = []
    for step in reversed(change.steps):
        vacated = [each.origin or each.path for each, _ in reversals]  # by the steps before
        with explaining(places[step.path].label):
            reversals.append(_reverse(draft, step, places, kept, vacated))

    def preview() -> Preview:
        previews = [show() for _, show in reversals]
        return Preview(previews[0].kind, "\n\n".join(each.text for each in previews))

    guard = draft.guard
    return Work(
        [step for step, _ in reversals],
        preview,
        Material(content_of(kept)),
        undoing=change,
        vacated=[path for path in change.parents if not guard.is_fixed(guard.place_at(path, True))],
    )


def _chosen(draft: Draft, change_id: str | None) -> Change:
    draft.store.update_journal()
    caller, journal = draft.guard.context.caller, draft.store.journal
    whose = None if caller == _THE_PERSON else caller
    change = journal.find(change_id) if change_id else journal.latest_in_force(whose)
    if not change or whose not in (None, change.caller) or draft.store.has_expired(change):
        what = f'no change "{shortened(change_id, 40)}"' if change_id else "no change left"
        raise CallError(
            "not_found",
            f"There is {what} for you to undo. Changes are kept for 30 days or 2 GB, and an agent "
            "can undo only its own.",
        )
    # A change whose undo was undone is in force again, through that later change.
    while change.undone_by:
        undo = journal.find(change.undone_by)
        redo = journal.find(undo.undone_by) if undo and undo.undone_by else None
        if not redo:
            message = f"That change is already undone. Undo {change.undone_by} to bring it back."
            raise CallError("conflict", message)
        change = redo
    if not change.undoable:
        message = f"Change {change.id} was too large to keep, so it cannot be undone."
        raise CallError("too_large", f"{message} An earlier one can, by its `change`.")
    return change


def _place(draft: Draft, path: str, directory: bool) -> Place:
    place = draft.guard.resolve(shown(path), follow_last=False, directory=directory)
    if folded_path(place.path) != folded_path(path):
        raise CallError("conflict", "The change's path has since come to lead somewhere else.")
    return place


def _reverse(
    draft: Draft, step: Step, places: dict[str, Place], kept: str, vacated: list[str]
) -> Reversal:
    place = places[step.path]
    status = draft.status(place)
    if step.kind == "remove":
        parts = _parts_to_restore(step, place) if status else []
        if status and not parts and place.path not in vacated:
            raise _later_work(place, "exists again")
        draft.check_not_fixed(place)
        restored = Survey(draft, kept, None, place)
        back = Step(kind="add", origin=kept, path=place.path, parts=parts)
        return back, lambda: restored.preview("Restores")
    if status is None:
        raise _later_work(place, "is gone")
    if step.kind == "move":
        origin = places[step.origin]
        draft.need(place, "files.read")
        is_taken = draft.status(origin) and origin.path not in vacated
        if is_taken and not is_respelling(place.path, origin.path):
            raise _later_work(origin, "exists again")
        moved = survey_move(draft, place, origin)
        back = Step(kind="move", origin=place.path, path=origin.path)
        return back, lambda: moved.preview(f"Moves back to {origin.label}")
    if fingerprint(place.path, step.offset, step.parts) != step.fingerprint:
        raise _later_work(place, "has changed since")
    if step.kind == "add":
        removed = survey_removal(draft, place)
        if removed.parts != step.parts or not removed.included:
            raise _later_work(place, "holds more than it did, or something that is now hidden")
        back = Step(kind="remove", path=place.path, parts=step.parts)
        return back, lambda: removed.preview("Deletes")
    check_rewritable(place, status)
    draft.keep(place, status.st_size - step.offset)
    return (
        Step(kind="rewrite", path=place.path, offset=step.offset),
        lambda: content_preview(place, content_of(place.path, step.offset), content_of(kept)),
    )


def _parts_to_restore(removal: Step, place: Place) -> list[str]:
    """Where a directory that stayed has gone since, its copy comes back with the parts in it."""
    parts = set()
    for part in removal.parts:
        missing = (each for each in (*holders_of(part), part) if not status_of(place.path + each))
        if (first := next(missing, None)) is None:
            raise _later_work(place, f"holds {shown(part[1:])} again")
        parts.add(first)
    return sorted(parts)


def _is_directory(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _later_work(place: Place, what: str) -> CallError:
    return CallError(
        "conflict",
        f"{place.label} {what}, and undo never overwrites later work. Undo that work first.",
    )
