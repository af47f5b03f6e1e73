"""The prompts that wait for the person."""

import asyncio
import itertools
import time
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from deskgate import limits
from deskgate.errors import CallError
from deskgate.gate.clock import Setbacks
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Preview
from deskgate.gate.policy import Verdict
from deskgate.gate.scopes import Scope
from deskgate.listeners import Listeners

Duration = Literal["once", "15 minutes", "until quit", "always"]

# The loop's timers stand still while the machine sleeps, so a long one would end late.
LOOK_AT_CLOCK_SECONDS: float = 5


@dataclass(frozen=True)
class Question:
    """Text from a caller is raw here: pass it through `deskgate.text.visible` to show it."""

    caller: str
    summary: str
    effects: tuple[Effect, ...]
    preview: Preview | None = None
    warnings: tuple[str, ...] = ()
    scopes: tuple[Scope, ...] = ()  # empty: it can be allowed only once


@dataclass(frozen=True)
class Prompt:
    id: int
    question: Question
    expires_at: float  # as time.time(); put off by as long as the prompt is held back
    caller_waiting: bool = True  # False: an approval will run when the caller comes back


@dataclass(frozen=True)
class Answer:
    allow: bool
    note: str = ""  # reaches the agent with a denial
    duration: Duration = "once"
    scope: int = 0  # which of the question's scopes, for any duration but "once"
    any_caller: bool = False


class Approver(Protocol):
    def show(self, prompts: tuple[Prompt, ...]) -> None:
        """Take all the open prompts, oldest first. Called on the service's loop; never blocks."""


class Settlement(NamedTuple):
    verdict: Verdict
    note: str = ""


class Approvals:
    def __init__(self, approver: Approver | None) -> None:
        self.listeners: Listeners[None] = Listeners()
        self._approver = approver
        self._ids = itertools.count(1)
        self._open: dict[int, tuple[Prompt, asyncio.Future[Settlement]]] = {}
        self._held_since: float | None = None
        self._expiry: asyncio.TimerHandle | None = None
        self._setbacks = Setbacks()

    @property
    def prompts(self) -> tuple[Prompt, ...]:
        return tuple(prompt for prompt, _ in self._open.values())

    def check_can_ask(self, caller: str) -> None:
        if self._approver is None:
            raise CallError(
                "no_approver",
                "This call needs approval, and Deskgate has no window or terminal to ask in. "
                "Ask the person to start Deskgate on their desktop, or allow it in config.toml.",
            )
        own = sum(prompt.question.caller == caller for prompt in self.prompts)
        if own >= limits.PROMPTS_PER_CALLER or len(self._open) >= limits.PROMPTS_IN_ALL:
            raise CallError(
                "busy",
                f"Too many prompts are open (at most {limits.PROMPTS_PER_CALLER} per caller). "
                "Wait for the person to answer some.",
            )

    def open(self, question: Question, seconds: float) -> tuple[int, asyncio.Future[Settlement]]:
        """Show a prompt until it is settled or closed. If it expires, that is a TimeoutError."""
        self.check_can_ask(question.caller)
        self._follow_clock()
        prompt = Prompt(next(self._ids), question, self._now() + seconds)
        settlement = asyncio.get_running_loop().create_future()
        self._open[prompt.id] = prompt, settlement
        try:
            self._show()
        except Exception:
            del self._open[prompt.id]
            raise
        return prompt.id, settlement

    def close(self, prompt_id: int) -> None:
        if self._open.pop(prompt_id, None):
            self._show()

    def find(self, prompt_id: int) -> Prompt | None:
        return self._open[prompt_id][0] if prompt_id in self._open else None

    def settle(self, prompt_id: int, settlement: Settlement) -> None:
        if prompt_id in self._open:
            _, future = self._open[prompt_id]
            if not future.done():
                future.set_result(settlement)
            self.close(prompt_id)

    def note_caller_waiting(self, prompt_id: int, waiting: bool) -> None:
        if (prompt := self.find(prompt_id)) and prompt.caller_waiting != waiting:
            future = self._open[prompt_id][1]
            self._open[prompt_id] = replace(prompt, caller_waiting=waiting), future
            self._show()

    def hold(self, held: bool) -> None:
        """While prompts are held back their time does not run."""
        if held == (self._held_since is not None):
            return
        self._follow_clock()
        lost = time.time() - self._now()
        self._held_since = time.time() if held else None
        self._put_off(lost)

    def _follow_clock(self) -> None:
        if setback := self._setbacks.since_last_look():
            if self._held_since:
                self._held_since -= setback
            self._put_off(-setback)

    def _put_off(self, seconds: float) -> None:
        for prompt, future in list(self._open.values()):
            self._open[prompt.id] = replace(prompt, expires_at=prompt.expires_at + seconds), future
        if self._open:
            self._show()

    def _now(self) -> float:
        return self._held_since or time.time()

    def expire_overdue(self) -> None:
        self._follow_clock()
        for prompt, future in list(self._open.values()):
            if prompt.expires_at <= self._now():
                if not future.done():
                    future.set_exception(TimeoutError())
                self.close(prompt.id)
        self._await_next_expiry()

    def _await_next_expiry(self) -> None:
        if self._expiry:
            self._expiry.cancel()
        if self._open and self._held_since is None:
            seconds = min(prompt.expires_at for prompt in self.prompts) - time.time()
            seconds = min(seconds, LOOK_AT_CLOCK_SECONDS)
            self._expiry = asyncio.get_running_loop().call_later(seconds, self.expire_overdue)

    def _show(self) -> None:
        self._await_next_expiry()
        if self._approver:
            self._approver.show(self.prompts)
        self.listeners.tell(None)
