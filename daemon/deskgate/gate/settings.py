"""What the person has set, as it stands now: the config, temporary grants, and Pause."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from deskgate.catalog import Progress
from deskgate.config.model import CLOSED, Config, Rule
from deskgate.errors import CallError
from deskgate.gate.clock import Setbacks
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Context, unheard
from deskgate.gate.policy import Verdict

THE_PERSON = "you"  # as the history names whoever answered a prompt


@dataclass
class Grant:
    until: float  # as time.time()
    last_used: float | None = None


class Settings:
    def __init__(self) -> None:
        self.config = CLOSED
        self.paused = False
        self.on_rule_used: Callable[[Rule, float], None] = lambda _rule, _when: None
        self._grants: dict[Rule, Grant] = {}
        self._setbacks = Setbacks()

    def change_config(self, config: Config) -> set[str]:
        """Returns the callers that are gone, or now stand for another server."""
        old, self.config = self.config, config
        urls = {name: server.url for name, server in config.servers.items()}
        paths = {name: folder.path for name, folder in config.folders.items()}
        gone = {f"mdp:{name}" for name, each in old.servers.items() if urls.get(name) != each.url}
        moved = {name for name, each in old.folders.items() if paths.get(name) != each.path}
        remounted = {name for name, each in old.mounts.items() if config.mounts.get(name) != each}
        # A grant must not pass to whatever is given the same name next.
        self._grants = {
            rule: grant
            for rule, grant in self._grants.items()
            if rule.caller not in gone and rule.folder not in moved and rule.mount not in remounted
        }
        return gone

    def grant(self, rules: Iterable[Rule], seconds: float = math.inf) -> None:
        self._follow_clock()
        for rule in rules:
            grant = self._grants.setdefault(rule, Grant(0))
            grant.until = max(time.time() + seconds, grant.until)

    def revoke(self, rule: Rule) -> None:
        self._grants.pop(rule, None)

    def grants(self) -> dict[Rule, Grant]:
        if self._grants:
            self._follow_clock()
            now = time.time()
            self._grants = {rule: each for rule, each in self._grants.items() if each.until > now}
        return self._grants

    def _follow_clock(self) -> None:
        if setback := self._setbacks.since_last_look():
            for grant in self._grants.values():
                grant.until -= setback

    def context(
        self, caller: str, call_id: int = 0, report: Callable[[Progress], None] = unheard
    ) -> Context:
        return Context(self.config, caller, tuple(self.grants()), call_id, report)

    def note_use(self, context: Context, effects: Sequence[Effect], verdict: Verdict) -> None:
        """Stamps the rules and grants that gave a call its verdict. From any thread."""
        if verdict.decision == "ask" or not (context.config.rules or context.grants):
            return
        for effect in effects:
            own = verdict if len(effects) == 1 else context.decide(effect)
            if own.decision != verdict.decision:
                continue
            if own.by.startswith("rule "):
                self.on_rule_used(context.config.rules[int(own.by[5:]) - 1], time.time())
            elif own.by == "a temporary grant":
                for rule in context.grants:
                    alone = context._replace(grants=(rule,)).decide(effect)
                    if alone == own and (grant := self._grants.get(rule)):
                        grant.last_used = time.time()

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
