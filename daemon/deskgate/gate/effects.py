"""What a call would do, in the terms that policy decides on."""

import hashlib
from typing import Literal

import msgspec

from deskgate.config.model import Action

Risk = Literal["runs_by_itself", "no_undo"]

RISK_WARNINGS: dict[Risk, str] = {
    "runs_by_itself": "This file runs by itself later, outside Deskgate's control.",
    "no_undo": "This cannot be undone.",
}

# A grant whose command is this and a job's id covers input to that job.
JOB = "<job>"


class Effect(msgspec.Struct, frozen=True):
    action: Action
    folder: str | None = None  # name of the innermost exposed folder
    path: str | None = None  # absolute, with every link followed
    inside: str = ""  # the same path from the folder's root, with "/"; empty for the root
    tree: bool = False  # the path is a directory, and the call concerns what it holds
    # What an allow rule may match. None for a shell line, or a call that sets its environment.
    command: tuple[str, ...] | None = None
    risk: Risk | None = None  # asks every time, whatever the level, rules and grants allow
    aliases: tuple[str, ...] = ()  # other names of the very program that `command` starts with
    mentions: tuple[tuple[str, ...], ...] = ()  # every run of words that might be a command
    job: str | None = None  # the running command that the call sends input to
    settled: bool = False  # allowed earlier, so only a denial counts now
    provider: str | None = None  # the mount, hub client or plugin that is called
    tool: str | None = None  # what is called there
    fingerprint: str | None = None  # of how the provider describes it now


def fingerprint_of(description: object) -> str:
    """Long enough that a provider cannot find a second description with the same one."""
    return hashlib.sha256(msgspec.json.encode(description, order="sorted")).hexdigest()[:32]
