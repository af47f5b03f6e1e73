"""Takes a change's steps, and puts things right when that is cut short."""

import os
from collections.abc import Iterator
from contextlib import suppress

from deskgate_capabilities.files.opening import Directory, status_of
from deskgate_capabilities.files.undo import moving, trees
from deskgate_capabilities.files.undo.fingerprints import fingerprint
from deskgate_capabilities.files.undo.record import Change, Material, Step
from deskgate_capabilities.files.undo.rewriting import Rewrite


class Transaction:
    def __init__(self, change: Change, kept_folder: str) -> None:
        self._change = change
        self._kept_folder = kept_folder
        self._kept = os.path.join(kept_folder, change.id)

    def prepare(self, material: Material) -> None:
        """Everything that takes time or space, with nothing of the person's changed."""
        for parent in self._change.parents:
            with suppress(FileExistsError):  # a change beside this one made it
                trees.create_directory(parent)
        for step in self._change.steps:
            if step.kind == "rewrite":
                self._rewrite(step).prepare(material, keep=self._change.undoable)
                self._sync_kept_folder()
            elif step.kind == "remove" and step.parts:
                # The parts keep their places in a copy of the directories that stay.
                holders = {above for part in step.parts for above in trees.holders_of(part)}
                trees.copy_tree(*self._ends(step), only=holders)
                self._sync_kept_folder()
            elif step.kind == "add":
                source, _ = self._ends(step)
                if material.build:
                    material.build(source)
                step.fingerprint = fingerprint(source, parts=step.parts)

    def commit(self, material: Material) -> None:
        for step in self._change.steps:
            if step.kind == "rewrite":
                self._rewrite(step).commit(material)
        for source, to in self._moves():
            moving.move(source, to, self._change.id)

    def settle(self) -> bool:
        """Leaves an interrupted commit made in full or not at all. Returns whether it is made."""
        for path in self._change.paths:
            os.stat(os.path.dirname(path))  # on an unplugged drive everything would look moved
        if (step := self._change.steps[-1]).kind == "rewrite":
            return self._rewrite(step).settle()
        *earlier, last = self._moves()
        made = moving.settle(*last, self._change.id)
        for source, to in earlier:
            moving.settle(to, source, self._change.id)  # a rollback that was itself cut short
            moving.settle(source, to, self._change.id)
            if not made and status_of(to):
                moving.move(to, source, self._change.id)
        return made

    def tidy(self, *, made: bool) -> None:
        """Removes what only the way there needed. Safe to repeat."""
        change = self._change
        for step in change.steps:
            trees.remove_tree(self._scratch(step))
        trees.remove_tree(f"{self._kept}.new")
        if not (made and change.undoable):
            trees.remove_tree(self._kept)
        if not made:
            trees.remove_if_empty(change.parents)

    def _moves(self) -> Iterator[tuple[str, str]]:
        """Every step but a rewrite comes down to moving entries."""
        for step in self._change.steps:
            if step.kind != "rewrite":
                source, to = self._ends(step)
                yield from ((source + part, to + part) for part in step.parts or [""])

    def _sync_kept_folder(self) -> None:
        with Directory(self._kept_folder) as folder:
            folder.sync()

    def _ends(self, step: Step) -> tuple[str, str]:
        if step.kind == "remove":
            return step.path, self._kept if self._change.undoable else self._scratch(step)
        return step.origin or self._scratch(step), step.path

    def _rewrite(self, step: Step) -> Rewrite:
        return Rewrite(step, self._scratch(step), self._kept, f"{self._kept}.new")

    def _scratch(self, step: Step) -> str:
        return moving.scratch_beside(step.path, self._change.id, step.kind)
