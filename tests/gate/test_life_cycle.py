"""Prompts, approvals and tickets: the real service beside a model of what the docs promise."""

import asyncio
import selectors
import shutil
import tempfile
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from deskgate.gate.approvals import Answer
from deskgate.limits import PROMPTS_PER_CALLER
from tests.soak.scale import SEED, bounded, report, sized
from tests.support.gate import running
from tests.support.ledger import Ledger

# Time passes in ticks, and no limit ends on the edge of one. Within a tick a prompt expires before
# a hold ends.
TICK, HOLD, EXPIRY, FIVE_MINUTES = 11, 19, 104, 300
callers = st.sampled_from(["cli", "mcp:host"])
picks = st.integers(0, 5)


class Simulation(selectors.DefaultSelector):
    """Runs a loop whose waits take no time, and whose blocking work is done on the spot."""

    def __init__(self):
        super().__init__()
        self.awake, self.wall_ahead = 0.0, 1.8e9
        self.loop = asyncio.SelectorEventLoop(self)
        self.loop.time = lambda: self.awake

    def select(self, timeout=None):
        self.awake += timeout or 0
        return super().select(0)

    def run(self, work):
        with (
            mock.patch("time.time", lambda: self.awake + self.wall_ahead),
            mock.patch("time.monotonic", self.loop.time),
            mock.patch("concurrent.futures.ThreadPoolExecutor.submit", _do_now),
        ):
            result = self.loop.run_until_complete(work)
            self.loop.run_until_complete(asyncio.sleep(1e-4))  # until nothing more can happen
        return result


def _do_now(_pool, function, *arguments):
    future = Future()
    try:
        future.set_result(function(*arguments))
    except Exception as error:
        future.set_exception(error)
    return future


@dataclass(eq=False)
class Waiter:
    task: asyncio.Task
    until: int
    expected: str | None = None  # None while it is held
    request: "Request | None" = None


@dataclass(eq=False)
class Request:
    caller: str
    text: str
    version: int
    state: str = "new"  # then asking, approved, and at last an outcome
    deadline: int = 0  # of the prompt, the approval or the outcome
    prompt_id: int | None = None
    ticket: str | None = None
    is_collected: bool = False
    was_slept_on: bool = False
    waiters: list[Waiter] = field(default_factory=list)


class LifeCycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.simulation, self.stack, self.ledger = Simulation(), AsyncExitStack(), Ledger()
        self.run = self.simulation.run
        self.gate = self.run(
            self.stack.enter_async_context(running(self.home, self.ledger.capabilities))
        )
        self.now, self.paused = 0, False
        self.requests, self.waiters, self.entries = [], [], []
        self.set_level("ask")

    def teardown(self):
        records = self.run(self.gate.service.latest_calls(1000))
        self.run(self.stack.aclose())
        self.run(asyncio.sleep(0))
        for waiter in self.waiters:
            waiter.task.cancelled() or waiter.task.exception()
        self.simulation.loop.close()
        shutil.rmtree(self.home)
        made = [each for each in records if (each.summary, each.outcome) == ("append", "ok")]
        assert len(made) == len(self.ledger.entries)

    @rule(caller=callers, text=st.sampled_from("ab"))
    def call(self, caller, text):
        waiter = self._send(caller, "/ledger/append", text=text)
        if self.paused:
            waiter.expected = "paused"
            return
        for each in self._ticketed():
            repeats = (each.caller, each.text) == (caller, text)
            if repeats and not each.is_collected and each.state != "forgotten":
                self._join(each, waiter)
                return
        own_prompts = [each for each in self._that_are("asking") if each.caller == caller]
        if self.level == "ask" and len(own_prompts) == PROMPTS_PER_CALLER:
            waiter.expected = "busy"
            return
        request = Request(caller, text, self.ledger.version)
        self.requests.append(request)
        self._join(request, waiter)
        if self.level == "ask":
            request.state, request.deadline = "asking", self.now + EXPIRY
            request.prompt_id = max(self.gate.person.seen)
        else:
            self._try_to_run(request)

    @rule(caller=callers, text=st.sampled_from("ab"), approved=st.booleans())
    def outlast_the_hold(self, caller, text, approved):
        """A short cut to the states that tickets are for."""
        self.call(caller, text)
        self.pass_time(2)
        if approved and self.gate.person.seen:
            self.answer(0, allow=True)

    @precondition(lambda self: self._ticketed())
    @rule(pick=picks, as_other=st.sampled_from([False, False, False, True]))
    def come_back(self, pick, as_other=False):
        request = _chosen(self._ticketed(), pick)
        caller = "mcp:other" if as_other else request.caller
        waiter = self._send(caller, "/calls/wait", ticket=request.ticket)
        if self.paused:
            waiter.expected = "paused"
        elif as_other or request.state == "forgotten":
            waiter.expected = "not_found"
        else:
            self._join(request, waiter)

    @precondition(lambda self: self.waiters)
    @rule(pick=picks)
    def hang_up(self, pick):
        waiter = _chosen(self.waiters, pick)
        waiter.task.cancel()
        self.run(asyncio.sleep(0))
        waiter.expected = "cancelled"
        waiter.request.waiters.remove(waiter)
        if not waiter.request.ticket:
            waiter.request.state = "forgotten"

    @precondition(lambda self: self.gate.person.seen)
    @rule(pick=picks, allow=st.sampled_from([True, True, False]))
    def answer(self, pick, allow):
        """Also a prompt that has closed, as a click that comes too late does."""
        request = _chosen([each for each in self.requests if each.prompt_id], pick)
        self.run(self.gate.service.answer(request.prompt_id, Answer(allow)))
        if request.state != "asking":
            return
        if not allow:
            self._end(request, "denied")
        elif request.waiters:
            self._try_to_run(request)
        else:
            request.state, request.deadline = "approved", self.now + FIVE_MINUTES

    @rule(level=st.sampled_from(["ask", "ask", "ask", "allow", "deny"]))
    def set_level(self, level):
        config = f'[clipboard]\nwrite = "{level}"\n[approvals]\nexpire_seconds = {EXPIRY}'
        self.run(self.gate.configure(config))
        self.level = level
        for each in self._that_are("asking") if level == "deny" else ():
            self._end(each, "denied")

    @rule(paused=st.sampled_from([False, False, True]))
    def set_paused(self, paused):
        self.run(self.gate.service.set_paused(paused))
        self.paused = paused

    @precondition(lambda self: self._that_are("asking", "approved"))
    @rule()
    def change_the_target(self):
        self.ledger.version += 1

    @precondition(lambda self: self.requests)
    @rule(ticks=st.sampled_from([1, 2, 2, 2, 9, 27]))
    def pass_time(self, ticks):
        self.run(asyncio.sleep(ticks * TICK))
        for _ in range(ticks):
            self._tick()

    @precondition(lambda self: self._that_are("asking", "approved"))
    @rule(pick=picks, click=st.booleans())
    def sleep_for_a_night(self, pick, click):
        self.simulation.wall_ahead += 8 * 3600
        for each in self._that_are("approved"):
            each.was_slept_on = True
        for each in self._that_are("asking") if not self.paused else ():
            self._end(each, "expired")
        if click:
            self.answer(pick, allow=True)
        self.pass_time(1)

    @precondition(lambda self: self._that_are("asking", "approved"))
    @rule()
    def set_the_clock_back(self):
        self.simulation.wall_ahead -= 50 * TICK
        self.pass_time(1)

    @invariant()
    def all_is_as_the_model_says(self):
        assert self.ledger.entries == self.entries
        shown = {each.id: each.caller_waiting for each in self.gate.person.prompts}
        assert shown == {each.prompt_id: bool(each.waiters) for each in self._that_are("asking")}
        for waiter in self.waiters:
            assert _outcome_of(waiter.task) == waiter.expected
            if waiter.expected == "approval_pending":
                ticket = waiter.task.exception().details["ticket"]
                assert waiter.request.ticket in ("unread", ticket)
                waiter.request.ticket = ticket
        self.waiters = [each for each in self.waiters if each.expected is None]

    def _send(self, caller, path, **arguments):
        async def begin():
            return self.gate.call("POST", path, caller=caller, hold=HOLD, **arguments)

        self.waiters.append(Waiter(self.run(begin()), self.now + HOLD))
        return self.waiters[-1]

    def _join(self, request, waiter):
        waiter.request = request
        request.waiters.append(waiter)
        if request.state == "approved":
            self._try_to_run(request)
        elif request.state not in ("new", "asking"):
            self._deliver(request)

    def _try_to_run(self, request):
        outcome = (
            "expired" if request.was_slept_on
            else "paused" if self.paused
            else "denied" if self.level == "deny"
            else "conflict" if request.version != self.ledger.version
            else "ok"
        )  # fmt: skip
        if outcome == "ok":
            self.entries.append(request.text)
        self._end(request, outcome)

    def _end(self, request, outcome):
        request.state, request.deadline = outcome, self.now + FIVE_MINUTES
        self._deliver(request)

    def _deliver(self, request):
        while request.waiters:
            request.waiters.pop().expected, request.is_collected = request.state, True

    def _tick(self):
        for each in self.requests:
            if each.state == "asking" and self.paused:
                each.deadline += TICK
            elif each.deadline < self.now + TICK and each.state in ("asking", "approved"):
                self._end(each, "expired")
            elif each.deadline < self.now + TICK:
                each.state = "forgotten"
            for waiter in [waiter for waiter in each.waiters if waiter.until < self.now + TICK]:
                each.waiters.remove(waiter)
                waiter.expected, each.ticket = "approval_pending", each.ticket or "unread"
        self.now += TICK

    def _that_are(self, *states):
        return [each for each in self.requests if each.state in states]

    def _ticketed(self):
        return [each for each in self.requests if each.ticket]


def _chosen(items, pick):
    """The newest are the likeliest to be alive."""
    return items[-1 - pick % len(items)]


def _outcome_of(task):
    if not task.done():
        return None
    if task.cancelled():
        return "cancelled"
    return task.exception().reason if task.exception() else "ok"


@bounded
def test_prompts_approvals_and_tickets_follow_the_model():
    runs, steps = sized(25, 1500), 50
    options = settings(
        max_examples=runs,
        stateful_step_count=steps,
        suppress_health_check=list(HealthCheck),
        phases=sized([Phase.generate], [Phase.generate, Phase.shrink]),  # shrinking takes minutes
    )
    run_state_machine_as_test(seed(SEED)(LifeCycle), settings=options)
    report("Life cycle", runs=runs, steps_in_each_at_most=steps)
