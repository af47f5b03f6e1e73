"""What the person has set, as it stands now: the config, temporary grants, and Pause."""

import math
import time
from collections.abc import Iterable

from deskgate.config.model import CLOSED, Config, Rule
from deskgate.errors import CallError
from deskgate.gate.endpoint import Context
from deskgate.gate.policy import Verdict

THE_PERSON = "you"  # as the history names whoever answered a prompt


class Settings:
    def __init__(self) -> None:
        self.config = CLOSED
        self.paused = False
        self._grants: dict[Rule, float] = {}

    def change_config(self, config: Config) -> set[str]:
        """Returns the callers that are gone, or now stand for another server."""
        old, self.config = self.config, config
        urls = {name: server.url for name, server in config.servers.items()}
        paths = {name: folder.path for name, folder in config.folders.items()}
        gone = {f"mdp:{name}" for name, each in old.servers.items() if urls.get(name) != each.url}
        moved = {name for name, each in old.folders.items() if paths.get(name) != each.path}
        # A grant must not pass to whatever is given the same name next.
        self._grants = {
            rule: until
            for rule, until in self._grants.items()
            if rule.caller not in gone and rule.folder not in moved
        }
        return gone

    def grant(self, rules: Iterable[Rule], seconds: float = math.inf) -> None:
        # By the wall clock, which unlike the monotonic one goes on while the machine sleeps.
        for rule in rules:
            self._grants[rule] = max(time.time() + seconds, self._grants.get(rule, 0))

    def context(self, caller: str, call_id: int = 0) -> Context:
        if self._grants:
            now = time.time()
            self._grants = {rule: until for rule, until in self._grants.items() if until > now}
        return Context(self.config, caller, tuple(self._grants), call_id)

    def check_not_paused(self) -> None:
        if self.paused:
            raise CallError("paused", "The person has paused Deskgate. Try again once it resumes.")


def denial(verdict: Verdict, note: str = "") -> CallError:
    if verdict.by != THE_PERSON:
        return CallError(
            "denied",
            f"Deskgate's settings deny this ({verdict.by}). Only the person can change them.",
        )
    if note:
        return CallError("denied", f"The person denied this call, and says: {note}", note=note)
    return CallError("denied", "The person denied this call. Ask them before trying again.")
