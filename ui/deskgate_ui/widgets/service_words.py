"""Translates what the service says in English, by the pattern that a sentence follows.

What stands in a pattern's gaps is copied as it is. A sentence that follows no pattern, or could be
cut up in two ways, stays in English, so that no translation names something other than what runs.
"""

import functools
import re
from collections.abc import Sequence

from deskgate.gate.effects import Effect
from deskgate.gate.scopes import Scope
from deskgate_ui.widgets.words import tr, tr_later

_LONGEST = 1000
_GAP = re.compile(r"\{(\w+)\}")
_NARROW_GAPS = {
    "count": r"\d+",
    "width": r"\d+",
    "height": r"\d+",
    "size": r"[\d.]+ \w+",
    "method": "GET|POST|PUT|PATCH|DELETE",
}

_WIDENED = tr_later("An outside edit of config.toml widened access: {changes}")
_PATTERNS = (
    # What a call wants to do
    tr_later("read {path}"),
    tr_later("read {count} files"),
    tr_later("look at {path}"),
    tr_later("list {path}"),
    tr_later("list the exposed folders"),
    tr_later('find "{glob}" in {path}'),
    tr_later('search for "{pattern}" in {path}'),
    tr_later("write {path} ({size})"),
    tr_later("overwrite {path} ({size})"),
    tr_later("append to {path} ({size})"),
    tr_later("edit {path}"),
    tr_later("try out an edit of {path}"),
    tr_later("create the directory {path}"),
    tr_later("delete {path}"),
    tr_later("move {path} to {to}"),
    tr_later("copy {path} to {to}"),
    tr_later("run `{command}` in {path}"),
    tr_later("run `{command}` in {path}, with the network"),
    tr_later("run `{command}` in {path}, with no sandbox"),
    tr_later("send {size} of input to `{command}` in {path}"),
    tr_later("list processes"),
    tr_later("list processes {narrowing}"),
    tr_later("end process {count} ({name})"),
    tr_later("force-quit process {count} ({name})"),
    tr_later("read the clipboard"),
    tr_later("read the clipboard ({format})"),
    tr_later("clear the clipboard"),
    tr_later("replace the clipboard with {size} of text"),
    tr_later("replace the clipboard with the image {path}"),
    tr_later("take a screenshot of the whole screen"),
    tr_later("take a screenshot of part of the screen"),
    tr_later("show a notification"),
    tr_later("open a page on {site} in the browser"),
    tr_later("open {path} in its usual program"),
    tr_later("see this computer's system, CPU, memory, disks and battery"),
    # Warnings
    tr_later("This file runs by itself later, outside Deskgate's control."),
    tr_later("This cannot be undone."),
    tr_later("Undo does not cover what a command does."),
    tr_later(
        "It can send what it reads over the network. Undo does not cover what a command does."
    ),
    tr_later(
        "It runs with no sandbox, so it can do anything that you can. Undo does not cover it."
    ),
    tr_later(
        "It runs with no sandbox ({why}), so it can do anything that you can. "
        "Undo does not cover it."
    ),
    tr_later("Work that the process has not saved may be lost."),
    tr_later("The site receives everything in this address."),
    tr_later("Allowing only tells the agent why it fails: {why}"),
    # Scopes
    tr_later("reading {path}"),
    tr_later("reading everything in {path}"),
    tr_later("changing {path}"),
    tr_later("changing everything in {path}"),
    tr_later("reading and changing {path}"),
    tr_later("reading and changing everything in {path}"),
    tr_later("changing and reading {path}"),
    tr_later("changing and reading everything in {path}"),
    tr_later("reading the clipboard"),
    tr_later("writing to the clipboard"),
    tr_later("listing processes"),
    tr_later("ending any process"),
    tr_later("seeing this computer's details"),
    tr_later("notifications"),
    tr_later("opening any page or exposed document"),
    tr_later("screenshots, without showing them to you"),
    tr_later("all input for this job"),
    tr_later('commands that start with "{command}" in {folder}'),
    tr_later('commands that start with "{command}" in {folder}, with the network'),
    tr_later('commands that start with "{command}" in {folder}, with no sandbox'),
)
# Kept apart, or a file named "a of b" would be taken for a resource of a mount.
_PROVIDED = {
    "mounts.call": (
        tr_later("call {tool} of {mount}"),
        tr_later("read {uri} of {mount}"),
        tr_later("list the resources of {mount}"),
        tr_later("get the prompt {name} of {mount}"),
        tr_later("read the instructions of {mount}"),
    ),
    "hub.call": (tr_later("call {method} {path} on {client}"),),
}
_TOOL_SCOPES = (tr_later("{tool} of {provider}, until its description changes"),)
_CAPTIONS = (
    tr_later("This picture is what will be sent ({width} by {height} pixels of the screen)."),
)
_WIDENINGS = (
    tr_later("{path} is exposed (read: {read}, write: {write})"),
    tr_later("{path} now has the settings of {outer}"),
    tr_later("{folder} no longer hides {pattern}"),
    tr_later("{key} went from {old} to {new}"),
    tr_later("a new rule allows {rule}"),
    tr_later("a rule no longer denies {rule}"),
    tr_later("agents on {url} can call"),
    tr_later("{key} trusts more listeners"),
    tr_later("{key} runs a new command"),
    tr_later("{key} has a new address"),
    tr_later("the hub listens on {address}"),
    tr_later("pages from {origin} can reach the hub"),
    tr_later("the plugin {name} is enabled"),
    tr_later("and {count} more"),
)


def translated(text: str, effects: Sequence[Effect] = ()) -> str:
    """For a warning, or the summary of a call with `effects`. Never for a caller's own text."""
    action = next((effect.action for effect in effects if effect.provider), None)
    return _by_pattern(text, _PROVIDED.get(action, ()) if action else _PATTERNS)


def translated_scope(scope: Scope) -> str:
    is_tool = any(rule.tool for rule in scope.rules)
    return _by_pattern(scope.label, _TOOL_SCOPES if is_tool else _PATTERNS)


def provider_call(summary: str, action: str) -> tuple[str, dict[str, str]]:
    """The English pattern that it follows, and what is in the gaps. Empty if that is unclear."""
    return _taken_apart(summary, _PROVIDED[action])


def translated_caption(text: str) -> str:
    return _by_pattern(text, _CAPTIONS)


def translated_notice(text: str) -> str:
    start = _WIDENED.removesuffix("{changes}")
    if not text.startswith(start):
        return text
    changes = [_by_pattern(each, _WIDENINGS) for each in text.removeprefix(start).split("; ")]
    return tr(_WIDENED).format(changes="; ".join(changes))


def _by_pattern(text: str, patterns: tuple[str, ...]) -> str:
    is_english = tr(_WIDENED) == _WIDENED
    pattern, gaps = ("", {}) if is_english else _taken_apart(text, patterns)
    return tr(pattern).format_map(gaps) if pattern else text


def _taken_apart(text: str, patterns: tuple[str, ...]) -> tuple[str, dict[str, str]]:
    if len(text) > _LONGEST:
        return "", {}
    for pattern, shortest_gaps, longest_gaps in _compiled(patterns):
        if one := shortest_gaps.fullmatch(text):
            other = longest_gaps.fullmatch(text)
            is_clear = other is not None and other.groups() == one.groups()
            return (pattern, one.groupdict()) if is_clear else ("", {})
    return "", {}


@functools.cache
def _compiled(patterns: tuple[str, ...]) -> list[tuple[str, re.Pattern[str], re.Pattern[str]]]:
    """Those that spell out most come first."""
    ordered = sorted(patterns, key=lambda pattern: -len(_GAP.sub("", pattern)))
    return [(each, _expression(each, ".+?"), _expression(each, ".+")) for each in ordered]


def _expression(pattern: str, anything: str) -> re.Pattern[str]:
    pieces = [
        f"(?P<{piece}>{_NARROW_GAPS.get(piece, anything)})" if at % 2 else re.escape(piece)
        for at, piece in enumerate(_GAP.split(pattern))
    ]
    return re.compile("".join(pieces), re.DOTALL)
