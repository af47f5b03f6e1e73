"""What a call did, or set out to do, in a few words of the person's language."""

import functools
import re

from deskgate.history.filters import Word, folded
from deskgate.history.record import CallRecord
from deskgate_ui.widgets.service_words import provider_call
from deskgate_ui.widgets.words import tr

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PROVIDER_ACTIONS = {"mcp": "mounts.call", "hub": "hub.call"}  # by a path's first segment


def deed(record: CallRecord) -> str:
    """Raw. It is in the past tense only if it happened."""
    if not record.path:
        return record.message  # a notice
    if action := _PROVIDER_ACTIONS.get(record.path[1:].partition("/")[0]):
        pattern, gaps = provider_call(record.summary, action)
        template = _provider_wordings()[pattern][record.outcome == "ok"] if pattern else ""
        return template.format_map(gaps) or record.title
    wordings = _wordings()
    wording = wordings.get((record.path, _variant(record))) or wordings.get((record.path, ""))
    if wording:
        template = wording[record.outcome == "ok"]
        parts = {name: _part(record, name) for name in _PLACEHOLDER.findall(template)}
        if all(parts.values()):
            return template.format(**parts)
    return record.title


def words_in(search: str) -> tuple[Word, ...]:
    """A word of a row's wording finds that row, although the history does not hold it."""
    shown = [
        (path, folded(_PLACEHOLDER.sub("", " ".join(wording))))
        for (path, _), wording in _wordings().items()
    ]
    return tuple(
        Word(word, tuple({path for path, text in shown if word in text}))
        for word in dict.fromkeys(folded(search).split())
    )


def _variant(record: CallRecord) -> str:
    given = record.arguments
    if str(given.get("dry_run")).lower() in ("true", "1"):
        return "dry run"
    if record.summary.startswith("redo: "):
        return "redo"
    return next((name for name in ("job", "url") if given.get(name)), str(given.get("mode", "")))


def _part(record: CallRecord, name: str) -> str:
    if name == "command":  # kept only in the summary, where its secrets are masked
        return record.summary.partition("`")[2].rpartition("`")[0]
    if name == "change":
        return record.summary.partition(": ")[2]
    value = record.arguments.get(name)
    if name == "paths":
        return str(len(value)) if isinstance(value, list) else ""
    if not isinstance(value, str | int):
        return ""
    # A call refused before it was planned has no summary, and then its whole path is the point.
    if name in ("path", "to") and record.summary:
        short = _last_name(str(value))
        is_same = name == "to" and short == _last_name(str(record.arguments.get("path")))
        return str(value) if is_same else short
    return str(value)


def _last_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or path


@functools.cache
def _provider_wordings() -> dict[str, tuple[str, str]]:
    """By the pattern of the summary, since the paths are the providers' own."""
    return {
        "call {tool} of {mount}": (tr("Call {tool} of {mount}"), tr("Called {tool} of {mount}")),
        "read {uri} of {mount}": (tr("Ask to read {uri} of {mount}"), tr("Read {uri} of {mount}")),
        "list the resources of {mount}": (
            tr("List the resources of {mount}"),
            tr("Listed the resources of {mount}"),
        ),
        "get the prompt {name} of {mount}": (
            tr("Get the prompt {name} of {mount}"),
            tr("Got the prompt {name} of {mount}"),
        ),
        "read the instructions of {mount}": (
            tr("Ask for the instructions of {mount}"),
            tr("Read the instructions of {mount}"),
        ),
        "call {method} {path} on {client}": (
            tr("Call {method} {path} on {client}"),
            tr("Called {method} {path} on {client}"),
        ),
    }


@functools.cache
def _wordings() -> dict[tuple[str, str], tuple[str, str]]:
    """By endpoint and variant: as asked for, and as done."""
    return {
        ("/files/folders", ""): (tr("List the exposed folders"), tr("Listed the exposed folders")),
        ("/files/list", ""): (tr("List {path}"), tr("Listed {path}")),
        ("/files/info", ""): (tr("Look at {path}"), tr("Looked at {path}")),
        ("/files/read", ""): (tr("Ask to read {path}"), tr("Read {path}")),
        ("/files/read-many", ""): (tr("Ask to read files ({paths})"), tr("Read files ({paths})")),
        ("/files/find", ""): (tr("Look for {glob} in {path}"), tr("Looked for {glob} in {path}")),
        ("/files/search", ""): (tr("Search for “{pattern}”"), tr("Searched for “{pattern}”")),
        ("/files/write", ""): (tr("Create {path}"), tr("Created {path}")),
        ("/files/write", "overwrite"): (tr("Write {path}"), tr("Wrote {path}")),
        ("/files/write", "append"): (tr("Add to {path}"), tr("Added to {path}")),
        ("/files/edit", ""): (tr("Edit {path}"), tr("Edited {path}")),
        ("/files/edit", "dry run"): (
            tr("Try out an edit of {path}"),
            tr("Tried out an edit of {path}"),
        ),
        ("/files/mkdir", ""): (tr("Create the folder {path}"), tr("Created the folder {path}")),
        ("/files/delete", ""): (tr("Delete {path}"), tr("Deleted {path}")),
        ("/files/move", ""): (tr("Move {path} to {to}"), tr("Moved {path} to {to}")),
        ("/files/copy", ""): (tr("Copy {path} to {to}"), tr("Copied {path} to {to}")),
        ("/files/undo", ""): (tr("Undo: {change}"), tr("Undid: {change}")),
        ("/files/undo", "redo"): (tr("Redo: {change}"), tr("Redid: {change}")),
        ("/clipboard/read", ""): (tr("Look at the clipboard"), tr("Looked at the clipboard")),
        ("/clipboard/write", ""): (tr("Change the clipboard"), tr("Changed the clipboard")),
        ("/processes/list", ""): (tr("List processes"), tr("Listed processes")),
        ("/processes/kill", ""): (tr("End process {pid}"), tr("Ended process {pid}")),
        ("/processes/kill", "job"): (tr("Stop “{command}”"), tr("Stopped “{command}”")),
        ("/processes/run", ""): (tr("Run “{command}”"), tr("Ran “{command}”")),
        ("/processes/output", ""): (tr("Check on “{command}”"), tr("Checked on “{command}”")),
        ("/processes/input", ""): (
            tr("Send input to “{command}”"),
            tr("Sent input to “{command}”"),
        ),
        ("/desktop/info", ""): (tr("Look at system details"), tr("Looked at system details")),
        ("/desktop/screenshot", ""): (tr("Take a screenshot"), tr("Took a screenshot")),
        ("/desktop/notify", ""): (tr("Show a notification"), tr("Showed a notification")),
        ("/desktop/open", ""): (tr("Open {path}"), tr("Opened {path}")),
        ("/desktop/open", "url"): (tr("Open the page {url}"), tr("Opened the page {url}")),
        ("listClients", ""): (tr("List the clients"), tr("Listed the clients")),
        ("listPaths", ""): (tr("List the paths on offer"), tr("Listed the paths on offer")),
        ("callPaths", ""): (tr("Choose clients to call"), tr("Chose clients to call")),
        ("/calls/wait", ""): (tr("Wait for an earlier call"), tr("Collected an earlier call")),
    }
