"""Declares the /files endpoints."""

from collections.abc import Callable
from typing import Any

from deskgate.config.model import Action
from deskgate.gate.arguments import Arguments
from deskgate.gate.endpoint import A, Capability, Context, Endpoint, Plan
from deskgate.locations import Locations
from deskgate_capabilities.files.changes import Changes
from deskgate_capabilities.files.changing import entries
from deskgate_capabilities.files.changing.draft import Draft, Work, plan_change
from deskgate_capabilities.files.changing.edit import EditArguments, work_out_edit
from deskgate_capabilities.files.changing.undo import UndoArguments, work_out_undo
from deskgate_capabilities.files.changing.write import WriteArguments, work_out_write
from deskgate_capabilities.files.finding import listing
from deskgate_capabilities.files.finding.find import FindArguments, plan_find
from deskgate_capabilities.files.finding.search import SearchArguments, plan_search
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.files.reading.many import ReadManyArguments, plan_read_many
from deskgate_capabilities.files.reading.read import ReadArguments, plan_read
from deskgate_capabilities.files.skill import REVIEW_PROMPT, SKILL
from deskgate_capabilities.files.undo.store import UndoStore

_READ: tuple[Action, ...] = ("files.read",)
_WRITE: tuple[Action, ...] = ("files.write",)


def files_capability(locations: Locations) -> Capability:
    store = UndoStore(locations)

    def guarded(plan: Callable[[Guard, A], Plan]) -> Callable[[A, Context], Plan]:
        return lambda arguments, context: plan(Guard(locations, context), arguments)

    def get(
        name: str, kind: type[A], plan: Callable[[Guard, A], Plan], about: str, **options: Any
    ) -> Endpoint[A]:
        return Endpoint("GET", f"/files/{name}", about, kind, guarded(plan), _READ, **options)

    def post(
        name: str, kind: type[A], work_out: Callable[[Draft, A], Work], about: str, **options: Any
    ) -> Endpoint[A]:
        def plan(guard: Guard, arguments: A) -> Plan:
            return plan_change(guard, store, lambda draft: work_out(draft, arguments))

        options.setdefault("needs", _WRITE)
        return Endpoint("POST", f"/files/{name}", about, kind, guarded(plan), **options)

    endpoints: list[Endpoint[Any]] = [
        Endpoint(
            "GET", "/files/folders", listing.describe_folders, Arguments,
            guarded(listing.plan_folders),
        ),
        get(
            "list", listing.ListArguments, listing.plan_list,
            "List a directory, or a tree with `depth`.",
            long_fields=("entries",),
        ),
        get(
            "info", listing.InfoArguments, listing.plan_info,
            "Get the type, size, times, mode and version of a file or directory.",
        ),
        get(
            "read", ReadArguments, plan_read,
            "Read a file of any size, whole or by lines. PDF and office documents come as "
            "Markdown, images as images.",
        ),
        get(
            "read-many", ReadManyArguments, plan_read_many,
            "Read several files at once. Each gives its text or its own error.",
        ),
        get(
            "find", FindArguments, plan_find,
            "Find files and directories by name below a directory.",
            long_fields=("paths",),
        ),
        get(
            "search", SearchArguments, plan_search,
            "Find the lines that match a pattern, in a file or below a directory.",
            long_fields=("matches",),
        ),
        post(
            "write", WriteArguments, work_out_write,
            "Create a file, and any missing parents. Changing one that exists needs `mode`.",
            contents=("text", "base64"),
        ),
        post(
            "edit", EditArguments, work_out_edit,
            "Replace exact text in a file, keeping its line endings and encoding. All edits apply "
            "or none. Returns the diff.",
            needs=_READ + _WRITE, contents=("edits",), long_fields=("diff",),
        ),
        post(
            "mkdir", entries.MkdirArguments, entries.work_out_mkdir,
            "Create a directory, and any missing parents.",
            destructive=False,
        ),
        post(
            "delete", entries.DeleteArguments, entries.work_out_delete,
            "Delete a file, link or directory.",
        ),
        post(
            "move", entries.TransferArguments, entries.work_out_move,
            "Move or rename a file, link or directory.",
            needs=_READ + _WRITE,
        ),
        post(
            "copy", entries.TransferArguments, entries.work_out_copy,
            "Copy a file or directory.",
            needs=_READ + _WRITE,
        ),
        post(
            "undo", UndoArguments, work_out_undo,
            "Take back a write, edit, mkdir, delete, move, copy or undo, unless that would "
            "overwrite later work.",
        ),
    ]  # fmt: skip
    documents = {"/files/skill.md": SKILL, "/files/review/prompt.md": REVIEW_PROMPT}
    return Capability(endpoints, documents, store.start, store.stop, overview=Changes(store))
