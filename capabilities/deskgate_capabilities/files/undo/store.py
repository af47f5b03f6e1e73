"""Makes each change under the journal's eye, and keeps what undoes it for a while."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from deskgate.errors import CallError
from deskgate.locations import Locations
from deskgate_capabilities.files.undo import trees
from deskgate_capabilities.files.undo.journal import Journal
from deskgate_capabilities.files.undo.locks import PathLocks, overlap
from deskgate_capabilities.files.undo.record import Change, Material, State
from deskgate_capabilities.files.undo.transaction import Transaction

log = logging.getLogger(__name__)

KEPT_BYTES = 2 * 1024**3
KEPT_SECONDS: float = 30 * 24 * 3600

_RECORD_BYTES = 4096  # what a change counts for at least, which bounds their number
_START_PATIENCE_SECONDS = 1


class UndoStore:
    def __init__(self, locations: Locations) -> None:
        self._folder = os.path.realpath(locations.data / "undo")
        self._kept_folder = os.path.join(self._folder, "kept")
        self.journal = Journal(os.path.join(self._folder, "journal.sqlite3"))
        self._locks = PathLocks()
        self._accounts = threading.RLock()
        self._size: int | None = None
        self._being_undone: list[str] = []
        self._interrupted: list[Change] = []
        self._unnoted: list[Change] = []  # made, but the journal could not say so: a full disk

    def start(self) -> None:
        """Recovers from a crash. A dead drive or a long clean-up goes on in the background."""
        for folder in (self._folder, self._kept_folder):
            os.makedirs(folder, 0o700, exist_ok=True)
            os.chmod(folder, 0o700)
        with _logging_failure("Files cannot be changed"):
            self._interrupted = self.journal.unfinished()
        thread = threading.Thread(target=self._catch_up, name="undo-recovery", daemon=True)
        thread.start()
        thread.join(_START_PATIENCE_SECONDS)

    def stop(self) -> None:
        self.journal.close()

    def kept_path(self, change: Change) -> str:
        return os.path.join(self._kept_folder, change.id)

    def can_keep(self, size: int) -> bool:
        return size + _RECORD_BYTES <= KEPT_BYTES

    def has_expired(self, change: Change) -> bool:
        return change.time < time.time() - KEPT_SECONDS

    def update_journal(self) -> None:
        """Until then, a change that the journal had no room to close cannot be undone."""
        with self._accounts:
            unnoted, self._unnoted = self._unnoted, []
        for change in unnoted:
            self._resolve(change, made=True)

    @contextmanager
    def holding(self, paths: list[str]) -> Iterator[None]:
        """Nothing else changes these paths meanwhile, and no earlier change is half made."""
        self.update_journal()
        for change in list(self._interrupted):
            if overlap(paths, change.paths):
                self._recover(change)
        with self._locks.holding(paths):
            yield

    def make(self, change: Change, material: Material) -> None:
        """Call it while `holding` the change's paths. On failure nothing has changed."""
        transaction = Transaction(change, self._kept_folder)
        change.size = (change.size if change.undoable else 0) + _RECORD_BYTES
        with self._sparing(change.undoes):
            self.journal.save(change)
            try:
                transaction.prepare(material)
                self._advance(change, "ready")
                transaction.commit(material)
            except Exception as error:
                self._resolve(change, made=False if isinstance(error, CallError) else None)
                if change.state not in ("made", "done"):
                    raise
            else:
                self._resolve(change, made=True)
        self._prune()

    def _catch_up(self) -> None:
        for change in list(self._interrupted):
            self._recover(change)
        self._prune()

    def _recover(self, change: Change) -> None:
        with self._locks.holding(change.paths):
            if change in self._interrupted:
                self._interrupted.remove(change)
                self._resolve(change)

    def _resolve(self, change: Change, made: bool | None = None) -> None:
        """Closes a change's record. If that cannot be done now, it is tried again later."""
        transaction = Transaction(change, self._kept_folder)
        try:
            if change.state == "expired":
                self._drop(change)
                return
            if made is None:
                made = change.state == "made" or (change.state == "ready" and transaction.settle())
            if made and change.undoable:
                self._note_done(change)
            elif change.state == "ready":
                # What is tidied away next is the evidence of whether the change was made.
                self._advance(change, "made" if made else "preparing")
            transaction.tidy(made=made)
            if not made:
                self.journal.forget(change)
            elif change.state == "made":
                self._note_done(change)
        except (OSError, CallError) as error:
            log.warning("Change %s is left to a later recovery: %s", change.id, error)
            if change.state != "done":
                only_journal = made and isinstance(error, CallError)
                with self._accounts:
                    (self._unnoted if only_journal else self._interrupted).append(change)

    def _advance(self, change: Change, state: State) -> None:
        self.journal.save(replace(change, state=state), durably=True)
        change.state = state

    def _note_done(self, change: Change) -> None:
        with self._accounts:
            size = self._total_size()
            undone = self.journal.find(change.undoes) if change.undoes else None
            others = [replace(undone, undone_by=change.id)] if undone else []
            self.journal.save(replace(change, state="done"), *others)
            change.state, self._size = "done", size + change.size

    @contextmanager
    def _sparing(self, change_id: str | None) -> Iterator[None]:
        """Keeps the change that is being undone from expiring halfway."""
        with self._accounts:
            if change_id and not self.journal.find(change_id):
                raise CallError("not_found", f"Change {change_id} is no longer kept.")
            self._being_undone.append(change_id or "")
        try:
            yield
        finally:
            self._being_undone.remove(change_id or "")

    def _prune(self) -> None:
        with _logging_failure("Old undo data could not be removed"):
            while change := self._expire_one():
                self._drop(change)

    def _expire_one(self) -> Change | None:
        with self._accounts:
            change, size = self.journal.oldest(), self._total_size()
            if not change or change.id in self._being_undone:
                return None
            if size <= KEPT_BYTES and not self.has_expired(change):
                return None
            change.state = "expired"
            self.journal.save(change)
            self._size = size - change.size
            return change

    def _drop(self, change: Change) -> None:
        for path in (self.kept_path(change), f"{self.kept_path(change)}.new"):
            trees.remove_tree(path)
        self.journal.forget(change)

    def _total_size(self) -> int:
        return self.journal.total_size() if self._size is None else self._size


@contextmanager
def _logging_failure(consequence: str) -> Iterator[None]:
    try:
        yield
    except (OSError, CallError) as error:
        log.warning("%s: %s", consequence, error)
